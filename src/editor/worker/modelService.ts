import type { Endpoint } from '../../features/models/endpoint';
import { sizeOf } from '../../features/models/cost';
import type { Reply } from '../../features/models/replier';
import type { BudgetService } from './budgetService';

/** Puts any text to the user's endpoint. */
export class ModelService {
  private readonly running = new Map<string, AbortController>();

  constructor(private readonly budget: BudgetService) {}

  async list(endpoint: Endpoint): Promise<string[]> {
    return (await import('../../features/models/send')).listModels(endpoint);
  }

  async describe(endpoint: Endpoint, judge: string): Promise<{ model?: string; destination: string }> {
    const { endpointReplier } = await import('../../features/models/endpointReplier');
    const { model, destination } = endpointReplier(endpoint, judge);
    return { model, destination };
  }

  async size(texts: readonly string[], endpoint?: Endpoint, model?: string): Promise<string> {
    const isPriced = endpoint && !(await import('../../features/models/endpoint')).isLocal(endpoint);
    return sizeOf(this.budget.analysis, texts, isPriced ? model : undefined);
  }

  async reply(id: string, endpoint: Endpoint, judge: string, text: string): Promise<Reply> {
    const controller = new AbortController();
    this.running.set(id, controller);
    try {
      const { endpointReplier } = await import('../../features/models/endpointReplier');
      return await endpointReplier(endpoint, judge).reply(text, controller.signal);
    } finally {
      this.running.delete(id);
    }
  }

  cancel(id: string): void {
    this.running.get(id)?.abort();
  }
}
