// The outer planets in orbit round the Sun. Try it with --trace-opt, or with --max-opt=0.

const SOLAR_MASS = 4 * Math.PI ** 2;

class Body {
  // On a circular orbit, with distances in astronomical units and times in years.
  constructor(mass, radius, angle) {
    const speed = radius === 0 ? 0 : Math.sqrt(SOLAR_MASS / radius);
    this.mass = mass * SOLAR_MASS;
    this.x = radius * Math.cos(angle);
    this.y = radius * Math.sin(angle);
    this.vx = -speed * Math.sin(angle);
    this.vy = speed * Math.cos(angle);
  }
}

function advance(bodies, years) {
  for (const body of bodies) {
    for (const other of bodies) {
      if (other === body) continue;
      const dx = other.x - body.x;
      const dy = other.y - body.y;
      const squared = dx * dx + dy * dy;
      const pull = (years * other.mass) / (squared * Math.sqrt(squared));
      body.vx += dx * pull;
      body.vy += dy * pull;
    }
  }
  for (const body of bodies) {
    body.x += years * body.vx;
    body.y += years * body.vy;
  }
}

function energy(bodies) {
  let total = 0;
  bodies.forEach((body, index) => {
    total += 0.5 * body.mass * (body.vx ** 2 + body.vy ** 2);
    for (const other of bodies.slice(index + 1)) {
      total -= (body.mass * other.mass) / Math.hypot(other.x - body.x, other.y - body.y);
    }
  });
  return total;
}

const bodies = [
  new Body(1, 0, 0),
  new Body(9.55e-4, 5.2, 0.6),
  new Body(2.86e-4, 9.58, 0.87),
  new Body(4.37e-5, 19.2, 5.47),
  new Body(5.15e-5, 30.1, 5.32),
];
const STEPS = 1_000_000;

console.log(`energy before: ${energy(bodies).toFixed(6)}`);
const start = Date.now();
for (let step = 0; step < STEPS; step++) advance(bodies, 0.01);
console.log(`energy after:  ${energy(bodies).toFixed(6)}`);
console.log(`${STEPS} steps took ${Date.now() - start} ms`);
