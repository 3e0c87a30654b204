const v8 = require('v8');

const value = { list: [1, -70000, 1.5, -(2n ** 70n), 'é', null], 7: new Map([[/a/gv, new Set([new Date(5)])]]), bytes: Buffer.of(1), boxed: Object(true) };
value.self = value;
console.log(v8.serialize(value).toString('hex'), v8.deserialize(v8.serialize(value)));
console.log(v8.deserialize(v8.serialize([Object.assign([], { 3: '€' }), Float64Array.of(2)])), v8.deserialize(v8.serialize(new TypeError('t'))).name);
