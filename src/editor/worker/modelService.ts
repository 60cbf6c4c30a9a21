import type { Endpoint } from '../../features/models/endpoint';
import { sizeOf } from '../../features/models/replier';
import type { BudgetService } from './budgetService';

/** Puts any text to the user's endpoint. */
export class ModelService {
  private readonly running = new Map<string, AbortController>();

  constructor(private readonly budget: BudgetService) {}

  async describe(endpoint: Endpoint): Promise<{ model?: string; destination: string }> {
    const { endpointReplier } = await import('../../features/models/endpointReplier');
    const { model, destination } = endpointReplier(this.budget.analysis, endpoint);
    return { model, destination };
  }

  async size(texts: readonly string[], endpoint?: Endpoint): Promise<string> {
    const isPriced = endpoint && !(await import('../../features/models/endpoint')).isLocal(endpoint);
    return sizeOf(this.budget.analysis, texts, isPriced);
  }

  async reply(id: string, endpoint: Endpoint, text: string): Promise<string> {
    const controller = new AbortController();
    this.running.set(id, controller);
    try {
      const { endpointReplier } = await import('../../features/models/endpointReplier');
      return await endpointReplier(this.budget.analysis, endpoint).reply(text, controller.signal);
    } finally {
      this.running.delete(id);
    }
  }

  cancel(id: string): void {
    this.running.get(id)?.abort();
  }
}
