// The flags that the host acts on.

const { options } = binding('process');

/** @type {(name: string) => string[]} */
exports.all = (name) => options.filter((option) => option[0] === name).map((option) => option[1]);

/** @type {(name: string) => boolean} */
exports.has = (name) => options.length > 0 && exports.all(name).length > 0;
