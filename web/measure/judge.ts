import type { Point } from "../src/client/motion";
import type { Arena } from "./arena";
import type { Fighters } from "./fighters";

const FIGHTING_RANGE = 200;

/** The fighters as a client drew them at one moment. */
export interface Picture {
  atMs: number;
  own: number;
  drawn: Fighters;
}

export const distance = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y);

export function summary(numbers: number[]) {
  const sorted = numbers.toSorted((a, b) => a - b);
  const round = (number = NaN) => Number(number.toFixed(1));
  return {
    samples: sorted.length,
    mean: round(sorted.reduce((sum, number) => sum + number, 0) / sorted.length),
    p99: round(sorted[Math.floor(sorted.length * 0.99)]),
    most: round(sorted.at(-1)),
  };
}

/** Each other fighter that is truly in the view, nearest first. `error` is undefined if it was not drawn. */
export function errorsIn({ atMs, own, drawn }: Picture, arena: Arena): { away: number; error: number | undefined }[] {
  const [truth, places] = [arena.truthAt(atMs), drawn.byId()];
  const me = truth.get(own);
  if (!me) return [];
  return [...truth]
    .filter(([id, at]) => id !== own && Math.abs(at.x - me.x) <= 960 && Math.abs(at.y - me.y) <= 540)
    .map(([id, at]) => {
      const shown = places.get(id);
      return { away: distance(at, me), error: shown && distance(at, shown) };
    })
    .sort((a, b) => a.away - b.away);
}

/** With `nearest`, that many count as in fighting range, however near the rest are. */
export function accuracy(pictures: Picture[], arena: Arena, nearest?: number) {
  const [near, far, missing]: [number[], number[], number[]] = [[], [], []];
  for (const picture of pictures) {
    for (const [place, { away, error }] of errorsIn(picture, arena).entries()) {
      const isNear = nearest === undefined ? away <= FIGHTING_RANGE : place < nearest;
      if (error === undefined) missing.push(away);
      else (isNear ? near : far).push(error);
    }
  }
  const undrawnPercent = (100 * missing.length) / (near.length + far.length + missing.length);
  return { near: summary(near), rest: summary(far), undrawnPercent: undrawnPercent.toFixed(2) };
}

/** From the end of an outage until every fighter in the view is drawn, within `tolerance` of the truth on average. */
export function recoveryMs(pictures: Picture[], arena: Arena, sinceMs: number, tolerance = 12): number {
  const isRight = (picture: Picture) => {
    const errors = errorsIn(picture, arena).map(({ error = Infinity }) => error);
    return errors.length > 0 && summary(errors).mean <= tolerance;
  };
  return (pictures.find((picture) => picture.atMs >= sinceMs && isRight(picture))?.atMs ?? Infinity) - sinceMs;
}
