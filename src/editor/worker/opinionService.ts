import type { Analysis } from '../../analysis/analysis';
import { InputError } from '../../base/errors';
import { storeReply, type Stored } from '../../features/opinions/answers';
import { draftOf, draftRequest, type Draft, type DraftRequest } from '../../features/opinions/draft';
import type { DraftedRule } from '../../features/opinions/draftedRules';
import { openParts, partsOf, type Part } from '../../features/opinions/parts';
import { questionsText } from '../../features/opinions/questions';
import { currentStore } from '../../features/opinions/store';
import type { Location } from '../../formats/text';
import type { BudgetService } from './budgetService';

export class OpinionService {
  /** What was asked last. The user may edit, or move to another folder, before the reply comes. */
  private asked?: { readonly analysis: Analysis; readonly parts: readonly Part[] };
  private readonly drafts = new Map<string, DraftRequest>();

  constructor(private readonly budget: BudgetService) {}

  /** How many descriptions lack a verdict. */
  open(): number {
    const { analysis } = this.budget;
    return openParts(partsOf(analysis.lintInput().choices), currentStore(analysis)).flatMap(({ asked }) => asked)
      .length;
  }

  questions(asOneText: boolean, mostCharacters?: number): string[] {
    const { analysis } = this.budget;
    const parts = partsOf(analysis.lintInput().choices, mostCharacters);
    this.asked = { analysis, parts };
    const open = openParts(parts, currentStore(analysis));
    return asOneText ? [questionsText(open)] : open.map((part) => questionsText([part]));
  }

  storeReply(reply: string, origin: string, model?: string): Stored {
    if (!this.asked) return this.storePasted(reply, origin);
    return storeReply(this.asked.analysis, this.asked.parts, reply, origin, model);
  }

  /** For questions from any earlier time, the command line's included. */
  storePasted(reply: string, origin: string): Stored {
    const { analysis } = this.budget;
    return storeReply(analysis, partsOf(analysis.lintInput().choices), reply, origin);
  }

  /** Of a finding's subjects, the one whose description is the user's and is where the finding is. */
  editable(subjects: readonly string[], { path, line }: Location): string | undefined {
    const own = this.budget.analysis
      .lintInput()
      .choices.filter(({ subject, site }) => site?.file.path === path && subjects.includes(subject));
    return (own.find(({ source }) => source?.line === line) ?? own[0])?.subject;
  }

  async draftQuestion(rule: DraftedRule, subject: string): Promise<string> {
    const request = await draftRequest(this.budget.session, this.budget.analysis, rule, subject);
    this.drafts.set(`${rule} ${subject}`, request);
    return request.question;
  }

  draft(rule: DraftedRule, subject: string, reply: string): Promise<Draft> {
    const request = this.drafts.get(`${rule} ${subject}`);
    if (!request) throw new InputError('The analysis was restarted while the model wrote, so nothing was changed.');
    return draftOf(this.budget.session, this.budget.analysis, request, reply);
  }
}
