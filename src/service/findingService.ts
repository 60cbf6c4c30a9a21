import { InputError } from '../base/errors';
import { priceFix, type PricedFix } from '../plan/trial';
import type { Finding } from '../report/finding';
import type { BudgetService } from './budgetService';

export type ShownFinding = Omit<Finding, 'fixes'> & { readonly key: string };

function keyOf({ rule, message, source }: Finding): string {
  return JSON.stringify([rule, message, source?.path]);
}

export class FindingService {
  constructor(private readonly budget: BudgetService) {}

  /** Hints show only in an open file, so the others are not sent across. */
  findings(openPaths: readonly string[]): ShownFinding[] {
    const { analysis } = this.budget;
    const open = new Set(openPaths.map((path) => analysis.place.tree.realPath(path)));
    const isShown = ({ severity, source }: Finding): boolean =>
      source !== undefined && (severity !== 'hint' || open.has(analysis.place.tree.realPath(source.path)));
    return analysis
      .findings()
      .filter(isShown)
      .map((finding) => {
        const { fixes: _, ...shown } = finding;
        return { ...shown, key: keyOf(finding) };
      });
  }

  /** A fix is priced only now that someone asks for it. One that cannot be applied is not offered. */
  async fixes(key: string): Promise<PricedFix[]> {
    const { analysis, session } = this.budget;
    const priced: PricedFix[] = [];
    for (const fix of analysis.findings().find((finding) => keyOf(finding) === key)?.fixes ?? []) {
      try {
        priced.push(await priceFix(session, analysis, fix));
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
      }
    }
    return priced;
  }
}
