// The standard streams that the program has asked for, by descriptor.
module.exports = [undefined, undefined, undefined];
