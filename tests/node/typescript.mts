import { type Named, version } from './fixtures/typed/types.ts';
import type * as Everything from './nowhere.ts';
import { area } from './fixtures/typed/shape.cts';
export type { Named, Everything };

type Pair<T> = [first: T, second?: T]
declare const missing: number;
declare global { interface Extra { größe: '😀' } }
namespace OnlyTypes { export type Id = string }

abstract class Base<in out T = {}> implements Named, Iterable<T> {
  [key: string]: unknown;
  declare unset: string;
  protected static readonly count?: number = 1
  public name!: string
  private ['computed']?: T
  abstract size(): number;
  overloaded(a: string): void;
  overloaded(this: Base<T>, a?: unknown, ...rest: unknown[]): void { console.log(a, rest); }
  *[Symbol.iterator](): Iterator<T> {}
}

class Square extends Base<number> {
  override size(): number { return area(3) satisfies number as unknown as number; }
}

function identity<T>(value: T): T;
function identity<const T,>(value: T) { return value!; }
const later = async <
  T,
>(value: T):
  Promise<T> => value;
let id!: OnlyTypes.Id;
const pair = [1] as Pair<number>
;[id] = ['id'];

new Square().overloaded('a');
console.log(new Square(), Square.count, new Square().size(), version, identity<string>(id), await later(pair), typeof missing, new Map<string, 1>());
console.log((<T,>(_unused: T): string => new Error('here').stack!)(0).split('\n')[1].replace(/.*\//, ''));
