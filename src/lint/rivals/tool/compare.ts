import type { Job } from './job';
import { offersOf } from './reading';
import { likeness, meaningsOf } from './terms';
import { FILTERS, FORMS } from './vocabulary';

const FORM_TERMS = meaningsOf(FORMS);
const FILTER_TERMS = [...meaningsOf(FILTERS)];
const NEAR_IDENTICAL = 0.85;
const ALIKE = 0.7;
const RELATED = 0.4;
/** Shorter descriptions are alike by accident. */
const FULL_DESCRIPTION = 7;
const SHORTEST_COPY = 30;
/** These say little without an object. */
const BROAD_ACTIONS = new Set([undefined, 'get', 'list', 'create', 'update', 'delete']);
/** Different actions that can serve one request when the descriptions agree. */
const NEIGHBOURS = new Set([
  'get search',
  'get track',
  'get validate',
  'create write',
  'create send',
  'apply create',
  'get list',
  'run search',
]);

/** `same`: either tool can go. `overlap`: some requests fit both. */
export type Verdict = 'same' | 'overlap' | undefined;

type ActionMatch = 'same' | 'filtered' | 'near';

export function compare(a: Job, b: Job): Verdict {
  if (a.isBatch !== b.isBatch) return undefined;
  const actions = actionMatch(a, b);
  if (isCopy(a, b) && (a.server === b.server ? actions === 'same' && hasSameObjects(a, b) : shareProduct(a, b)))
    return 'same';
  const isStaple = a.staple !== undefined && a.staple === b.staple && a.server !== b.server;
  if (!(actions ?? isStaple) || !shareProduct(a, b)) return undefined;
  return (actions && compareWording(a, b, actions)) ?? (isStaple ? 'overlap' : undefined);
}

/** The same sentence under two names leaves a model nothing to choose by. */
function isCopy({ tool: a }: Job, { tool: b }: Job): boolean {
  return a.description.length >= SHORTEST_COPY && a.description === b.description;
}

function compareWording(a: Job, b: Job, actions: ActionMatch): Verdict {
  const alike = likeness(a.body, b.body);
  const isFull = Math.min(a.body.size, b.body.size) >= FULL_DESCRIPTION;
  if (actions === 'near' && !(isFull && alike >= ALIKE)) return undefined;
  const [onlyA, onlyB] = [unclaimed(a, b), unclaimed(b, a)];
  if (onlyA.length + onlyB.length > 0) {
    if (isFull && alike >= ALIKE && isRewording(a, b, alike)) return 'same';
    return actions === 'same' && (isCoveredBy(a, b) || isCoveredBy(b, a)) ? 'overlap' : undefined;
  }
  if (actions === 'near') return 'same';
  if (isSaidByAction(a, b) && alike >= RELATED) return 'same';
  if (!shareObject(a, b, alike)) return undefined;
  const isSame = (actions === 'same' && hasSameObjects(a, b)) || alike >= ALIKE;
  return isSame ? 'same' : 'overlap';
}

function actionMatch(a: Job, b: Job): ActionMatch | undefined {
  if (a.action === b.action || (a.bareName === b.bareName && a.objects.length > 0)) return 'same';
  if (!a.action || !b.action)
    return a.server !== b.server && a.objects.length > 0 && hasSameObjects(a, b) ? 'same' : 'near';
  const pair = a.action < b.action ? `${a.action} ${b.action}` : `${b.action} ${a.action}`;
  if (pair !== 'list search')
    return NEIGHBOURS.has(pair) && (pair !== 'get list' || a.server !== b.server) ? 'near' : undefined;
  const listing = a.action === 'list' ? a : b;
  return FILTER_TERMS.some((term) => listing.parameters.has(term) || listing.claim.has(term)) ? 'filtered' : 'near';
}

function shareCommons(a: Job, b: Job): boolean {
  return a.commons.some((place) => b.commons.includes(place));
}

function shareProduct(a: Job, b: Job): boolean {
  if (a.server !== b.server && shareCommons(a, b)) return true;
  if (
    a.properNouns.length > 0 &&
    b.properNouns.length > 0 &&
    !a.properNouns.some((noun) => b.properNouns.includes(noun))
  )
    return false;
  if (a.server === b.server) return true;
  if (a.server.products.length + b.server.products.length === 0)
    return a.server.commons.includes('browser') === b.server.commons.includes('browser');
  // A database server that names no engine may well be connected to the other's.
  if (a.server.products.length * b.server.products.length === 0 && a.server.isDatabase && b.server.isDatabase)
    return true;
  const knows = (one: Job, other: Job): boolean =>
    other.server.products.some((product) => one.server.words.has(product));
  return a.server.products.length > 0 && b.server.products.length > 0
    ? knows(a, b) && knows(b, a)
    : knows(a, b) || knows(b, a);
}

/** The objects in one tool's name that the other does not claim. */
function unclaimed(job: Job, other: Job): string[] {
  return job.objects.filter((term) => !other.claim.has(term) && !isForm(term, job, other));
}

/** A word for a form is the object itself when it is what the tool gets, or when siblings differ by it. */
function isForm(term: string, job: Job, other: Job): boolean {
  if (!FORM_TERMS.has(term) || (term === 'block' && job.server === other.server)) return false;
  return job.action !== 'get' || (term !== 'info' && job.objects.length + other.objects.length > 1);
}

/** A telling action needs no object in its name: a refund is a refund of an order. */
function isSaidByAction(a: Job, b: Job): boolean {
  return (
    a.action === b.action &&
    a.action !== 'search' &&
    !BROAD_ACTIONS.has(a.action) &&
    a.objects.length + b.objects.length === 1
  );
}

function hasSameObjects(a: Job, b: Job): boolean {
  return a.objects.length === b.objects.length && a.objects.every((term) => b.objects.includes(term));
}

function shareObject(a: Job, b: Job, alike: number): boolean {
  const leads = likeness(a.lead, b.lead);
  if (a.objects.length + b.objects.length === 0) {
    const isGesture = a.server !== b.server && !BROAD_ACTIONS.has(a.action) && shareCommons(a, b);
    return isGesture || leads >= RELATED || alike >= ALIKE;
  }
  if (a.server === b.server) {
    if (a.action !== b.action) return hasSameObjects(a, b) || leads >= RELATED;
    return hasSameObjects(a, b)
      ? alike >= RELATED || leads >= RELATED
      : leads >= ALIKE || alike >= ALIKE || isVariant(a, b);
  }
  const isKnownGround = shareCommons(a, b) || a.server.products.length > 0;
  return (
    isKnownGround ||
    leads >= RELATED ||
    likeness(a.parameters, b.parameters) >= RELATED ||
    (hasSameObjects(a, b) && leads > 0)
  );
}

/** The names differ only in the form of the answer. */
function isVariant(a: Job, b: Job): boolean {
  const [left, right] = [a, b].map(({ objects }) =>
    objects
      .filter((term) => !FORM_TERMS.has(term))
      .sort()
      .join(),
  );
  return left !== '' && left === right && likeness(a.lead, b.lead) >= RELATED;
}

/** Siblings are written from one template, and differ just where their names do. A rewording does not. */
function isRewording(a: Job, b: Job, alike: number): boolean {
  const [onlyA, onlyB] = [unclaimed(a, b), unclaimed(b, a)];
  const isStated = onlyA.some((term) => a.lead.has(term)) || onlyB.some((term) => b.lead.has(term));
  if (onlyA.length > 0 && onlyB.length > 0) return !isStated && alike >= NEAR_IDENTICAL;
  const narrows = (one: Job, other: Job): boolean => other.objects.every((term) => one.objects.includes(term));
  return !isStated || a.action !== b.action || !(narrows(a, b) || narrows(b, a));
}

/** A general tool whose description goes on to claim the special one's subject. */
function isCoveredBy(special: Job, general: Job): boolean {
  const isOpenSearch = special.action === 'search' && shareCommons(special, general);
  if (!isOpenSearch && !special.objects.every((term) => general.body.has(term))) return false;
  if (!isOpenSearch && (special.server === general.server || unclaimed(general, special).length > 0)) return false;
  const isGeneral = isOpenSearch
    ? general.objects.every((term) => term === 'web' || special.claim.has(term))
    : general.objects.length > 0 || likeness(special.lead, general.lead) >= RELATED;
  if (!isGeneral || special.objects.length === 0) return false;
  return !isOpenSearch || special.objects.every((term) => offersOf(general.tool.description).has(term));
}
