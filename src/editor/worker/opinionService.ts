import { InputError } from '../../base/errors';
import { objectsWith } from '../../features/models/replyText';
import { descriptionInquiry } from '../../features/opinions/descriptionInquiry';
import { draftOf, draftRequest, type Draft, type DraftRequest } from '../../features/opinions/draft';
import type { DraftedRule } from '../../features/opinions/draftedRules';
import type { Inquiry, Stored, Terms } from '../../features/opinions/inquiry';
import { opinionJob } from '../../features/opinions/job';
import { sectionInquiry } from '../../features/plan/opinions/sectionInquiry';
import type { Location } from '../../formats/text';
import type { Latest } from './protocol';

export type OpinionKind = 'descriptions' | 'sections';

export type StoredOpinion = Stored & { readonly terms: Terms };

export class OpinionService {
  /** What was asked last. The user may edit, or move to another folder, before the reply comes. */
  private readonly asked = new Map<OpinionKind, { inquiry: Inquiry; texts: string[]; folder: string }>();
  private readonly drafts = new Map<string, DraftRequest>();

  /** How many descriptions or sections lack a verdict. With `again`, every one counts. */
  open(latest: Latest, kind: OpinionKind, again = false): number {
    return inquiryOf(latest, kind, undefined, again).open();
  }

  questions(latest: Latest, kind: OpinionKind, asOneText: boolean, mostCharacters?: number, again = false): string[] {
    const inquiry = inquiryOf(latest, kind, mostCharacters, again);
    const texts = inquiry.questions(asOneText);
    this.asked.set(kind, { inquiry, texts, folder: latest.analysis.request.folder });
    return texts;
  }

  /** The first prompt for the user's agent. `command` runs our command line. */
  job(latest: Latest, kind: OpinionKind, command: string, again: boolean): string {
    return opinionJob(latest.analysis, inquiryOf(latest, kind, undefined, again), command);
  }

  async storeReply(
    latest: Latest,
    kind: OpinionKind,
    reply: string,
    origin: string,
    model?: string,
  ): Promise<StoredOpinion> {
    const inquiry = this.asked.get(kind)?.inquiry ?? inquiryOf(latest, kind);
    return { ...(await inquiry.store(reply, origin, model)), terms: inquiry.terms };
  }

  /** For questions of either kind from any earlier time, the command line's included. */
  async storePasted(latest: Latest, reply: string, origin: string): Promise<StoredOpinion> {
    const kind = objectsWith('moves', reply).length > 0 ? 'sections' : 'descriptions';
    const asked = this.asked.get(kind);
    const ids = objectsWith('part', reply).flatMap(({ part }) => (part === 'example' ? [] : JSON.stringify(part)));
    // The active tab may be in another folder than the one that was asked about.
    const isElsewhere =
      asked && asked.folder !== latest.analysis.request.folder && ids.some((id) => asked.texts.join().includes(id));
    const inquiry = isElsewhere ? asked.inquiry : inquiryOf(latest, kind);
    return { ...(await inquiry.store(reply, origin)), terms: inquiry.terms };
  }

  /** Of a finding's subjects, the one whose description is the user's and is where the finding is. */
  editable(latest: Latest, subjects: readonly string[], { path, line }: Location): string | undefined {
    const own = latest.analysis
      .lintInput()
      .choices.filter(({ subject, site }) => site?.file.path === path && subjects.includes(subject));
    return (own.find(({ source }) => source?.line === line) ?? own[0])?.subject;
  }

  async draftQuestion(latest: Latest, rule: DraftedRule, subject: string): Promise<string> {
    const request = await draftRequest(latest.session, latest.analysis, rule, subject);
    this.drafts.set(`${rule} ${subject}`, request);
    return request.question;
  }

  draft(latest: Latest, rule: DraftedRule, subject: string, reply: string): Promise<Draft> {
    const request = this.drafts.get(`${rule} ${subject}`);
    if (!request) throw new InputError('The analysis was restarted while the model wrote, so nothing was changed.');
    return draftOf(latest.session, latest.analysis, request, reply);
  }
}

function inquiryOf({ session, analysis }: Latest, kind: OpinionKind, mostCharacters?: number, again = false): Inquiry {
  return kind === 'sections'
    ? sectionInquiry(session, analysis, mostCharacters, again)
    : descriptionInquiry(analysis, analysis.lintInput().choices, mostCharacters, again);
}
