// Cycles, live bindings, top-level await, JSON and import().

import { bump, count, sawHoisted } from './fixtures/counter.mjs';
import * as counter from './fixtures/counter.mjs';
import settings from './fixtures/settings.json' with { type: 'json' };

export function hoisted() {
  return 'hoisted';
}

assertEqual([sawHoisted, settings.step], ['hoisted', 0.5]);
warm((turn) => {
  assertEqual([count, counter.count], [turn / 2, turn / 2]);
  bump(settings.step);
});
assertEqual(Object.keys(counter), ['bump', 'count', 'sawHoisted']);
assertEqual((await import('./fixtures/settings.json', { with: { type: 'json' } })).default, settings);
assertEqual(await import('./fixtures/missing.mjs').catch((error) => error.message.includes('missing.mjs')), true);
assertEqual(/^file:\/\/\/.*\/modules\.mjs$/.test(import.meta.url), true);
