// Has a hot function, a site with two shapes and a deoptimisation.
// </script><img src=x onerror="document.title = 'not text'">
function widthOf(box) {
  return box.width;
}

function hotFunction(boxes) {
  let sum = 0;
  for (let i = 0; i < 1e5; i++) sum = (sum * 31 + widthOf(boxes[i % boxes.length])) | 0;
  return sum;
}

const boxes = [{ width: 1, height: 2 }];
for (const other of [{ height: 2, width: 1 }, { '<img src=x>': 1, width: 1 }]) {
  for (const end = Date.now() + 200; Date.now() < end; ) hotFunction(boxes);
  boxes.push(other);
}
hotFunction(boxes);
