const MAY_COMPOSE = /[\u0300-\uffff]/;
const SLICE = /.{1,2000}[\p{M}\u1160-\u11ff]{0,30}/gsu;

/** NFC, in slices, since putting one long run of accents in order takes quadratic time. */
export function composed(text: string): string {
  return MAY_COMPOSE.test(text) ? text.replace(SLICE, (slice) => slice.normalize('NFC')) : text;
}
