// A square is the product in every tier. The C library's pow rounds this one the other way.
const square = (x) => x ** 2;
warm(() => assertEqual(square(94906297), 94906297 * 94906297));
assertEqual(94906297 ** 2, 94906297 * 94906297);
