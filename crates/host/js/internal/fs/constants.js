module.exports = Object.assign(
  Object.create(null),
  Object.fromEntries(binding('system').fileConstants()),
  {
    COPYFILE_EXCL: 1,
    COPYFILE_FICLONE: 2,
    COPYFILE_FICLONE_FORCE: 4,
  },
);
