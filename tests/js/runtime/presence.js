// The `in` operator, as what it was specialised on changes.

{
  const has = (object, index) => index in object;
  warm(() => assertEqual([has([1, 2], 1), has([1.5], 0), has(new Uint8Array(2), 1)], [true, true, true]));
  warm(() => assertEqual([has([1, , 3], 1), has([1.5, , 3], 1), has([1], 1)], [false, false, false]));
  warm(() => assertEqual([has(new Uint8Array(2), 2), has(new Uint8Array(2), -1)], [false, false]));
  assertEqual(has(Object.assign([], { '-1': 0 }), -1), true);
  Object.prototype[1] = 'inherited';
  assertEqual([has([1, , 3], 1), has([1], 1), has(new Uint8Array(1), 1)], [true, true, false]);
  delete Object.prototype[1];
}

{
  class Base {
    get size() {
      throw new Error('a getter is not run');
    }
  }
  const describe = (object) => ('size' in object ? 'sized' : 'plain');
  const [plain, sized] = [{ other: 1 }, new Base()];
  warm(() => assertEqual([describe(plain), describe(sized)], ['plain', 'sized']));
  delete Base.prototype.size;
  assertEqual(describe(sized), 'plain');
  Base.prototype.size = 1;
  warm(() => assertEqual(describe(sized), 'sized'));
  delete Base.prototype.size;
  assertEqual(describe(sized), 'plain');
  assertThrows(() => describe('text'), TypeError);
}
