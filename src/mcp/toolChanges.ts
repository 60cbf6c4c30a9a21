import { once } from 'node:events';
import type { Client } from '@modelcontextprotocol/client';
import type { Deadline } from './deadline';

/** How long a server that says its tools may change must be silent, and how long if it has listed none so far. */
const QUIET_MS = 1000;
const QUIET_WITHOUT_TOOLS_MS = 5000;

/** Hears `notifications/tools/list_changed`. */
export class ToolChanges {
  private readonly events = new EventTarget();
  private isPending = false;
  private quietSince = performance.now();

  constructor(
    private readonly client: Client,
    private readonly deadline: Deadline,
  ) {
    client.setNotificationHandler('notifications/tools/list_changed', () => {
      this.isPending = true;
      this.quietSince = performance.now();
      this.events.dispatchEvent(new Event('change'));
    });
  }

  /** Whether the tools have changed since the last call. Only a server that announced changes is waited for. */
  async next(hasTools: boolean): Promise<boolean> {
    const left = Math.ceil(this.quietSince + (hasTools ? QUIET_MS : QUIET_WITHOUT_TOOLS_MS) - performance.now());
    if (!this.isPending && left > 0 && this.client.getServerCapabilities()?.tools?.listChanged) {
      let timer: NodeJS.Timeout | undefined;
      const silence = new Promise((resolve) => (timer = setTimeout(resolve, left)));
      // The list that is already there stands when time runs out.
      await this.deadline.race(Promise.race([silence, once(this.events, 'change')])).catch(() => undefined);
      clearTimeout(timer);
    }
    const hasChanged = this.isPending;
    this.isPending = false;
    return hasChanged;
  }
}
