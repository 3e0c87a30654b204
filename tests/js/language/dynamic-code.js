// Evaluating the same text again shares code, and nothing else.

const make = (value) => eval('(() => [value, {}])');
warm((turn) => assertEqual(make(turn)()[0], turn));
warm(() => assertEqual(make(0)()[1] === make(0)()[1], false));

const adder = () => new Function('a', 'b', 'return a + b');
warm((turn) => assertEqual(adder()(turn, 1), turn + 1));
assertEqual(adder().prototype === adder().prototype, false);

const strings = (pieces) => pieces;
const tagged = () => eval('strings`text`');
assertEqual(tagged() === tagged(), false);
assertEqual(strings`text`[0], tagged()[0]);

// Generated code has long chains of conditionals.
const arms = Array.from({ length: 20000 }, (_, index) => `key === ${index} ? ${-index} : `);
const choose = new Function('key', `return ${arms.join('')} key = 'none'`);
assertEqual([choose(7), choose(19999), choose(-1)], [-7, -19999, 'none']);
assertEqual(eval('0 ? 1 : (x) => x ? 2 : 3')(0), 3);
assertEqual(eval('0 ? 1 : (0 ? 2 : 3) ? 4 : 5'), 4);
assertThrows(() => eval('0 ? 1 : () => {} ? 2 : 3'), SyntaxError);
