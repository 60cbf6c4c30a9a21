import { formatCount } from '../../base/wording';

/** All of it is our own, so that it can be a first prompt: an agent takes `@path` or `/name` in one for a command. */
export interface Terms {
  /** The shell words that run a command of ours. */
  readonly run: (words: string) => string;
  readonly label: string;
  readonly own: number;
  readonly target: number;
  readonly base: string;
  readonly reasons: string;
}

export function goalOf({ label, own, target }: Terms): string {
  return `Slim this project's agent instructions. ${label} is sent ${formatCount(own)} tokens of the project's own text on every turn. Bring that to ${formatCount(target)} or fewer, and lose no rule or fact that an agent needs. Stop short of the target sooner than do harm.`;
}

export function methodOf({ run, base, reasons }: Terms): string {
  return `## How to cut

Read the instruction files whole, and look at the project's existing documents, before you edit.

- Keep what most tasks need, or what an agent would not know to look up: what the project is, how to build and test it, conventions, pitfalls, and every prohibition, safety rule and duty that applies to all work. Keep their wording and their force.
- Move what only some tasks need: procedures, reference tables, long examples, the details of one part. Move it word for word, with its headings. A rule may move only if the task that it governs is sure to lead there; if breaking it does damage, also keep it in one line.
- Leave a pointer of one line that says when to read the file. Prefer a few files that each have one subject, with a title, in the place where the project keeps such documents.
- Where an existing document already says it all, check that, and link to it instead of copying.
- Delete only what is repeated, what the code or its help shows at a glance, and history that guides no work. Check each such claim against the repository.
- Look for stale facts and for contradictions: try the paths, commands and versions that you keep or move. Correct what the repository proves wrong, and report what you cannot settle.
- Add no advice of your own, and keep the authors' language and style. What stays must read as one document, without empty headings or "see above" that leads nowhere. Change no other file, except to mend a reference to what you moved.

## Check, until it passes

1. Edit, then run: ${run(`audit --base ${base}`)}
2. Mend every problem. Where another file cites a heading, keep that heading with a pointer under it, or mend the citation.
3. Restore each lost passage, or give a true reason for it in ${reasons}, outside the repository. It is a YAML map from the id of a passage or a section to one quoted sentence. Then add: --reasons ${reasons}
4. Read the rewordings and the rules that are no longer sent on every turn (--all lists each). Put back any negation, "must", limit, path or command that was dropped, and any rule that all work needs.

Do not commit. End with the output of the same command with --markdown, and the stale facts and contradictions that you found.`;
}
