// Installs the editor ahead of the UI tests, so that the wait does not count against a test's time limit.
import { messageOf } from '../../../src/base/errors';
import { provideEditor } from './install';

try {
  console.log(`Editor: ${(await provideEditor()).kind}`);
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
