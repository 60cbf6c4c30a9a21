import { Command, InvalidArgumentError, Option } from 'commander';
import { version } from '../../package.json';
import { oneLine } from '../base/wording';
import { COUNTER_NAMES } from '../tokens/counter';
import { parseWindow } from '../tokens/window';
import { HELP } from './help';

/** A command takes at most one option of each row. */
const EXCLUSIVE = [
  ['answers', 'questions', 'ask', 'with'],
  ['json', 'with'],
  ['json', 'markdown'],
  ['out', 'check'],
  ['base', 'plan', 'sizes', 'merged'],
  ['task', 'results', 'compare'],
];

function positive(written: string): number {
  const value = Number(written);
  if (!(value > 0) || !Number.isFinite(value)) throw new InvalidArgumentError('It must be a number above zero.');
  return value;
}

function whole(written: string): number {
  if (!/^\d+$/.test(written)) throw new InvalidArgumentError('It must be a whole number.');
  return positive(written);
}

function windowSize(written: string): number {
  const tokens = parseWindow(written);
  if (!tokens) throw new InvalidArgumentError('It must be a whole number above zero, such as 200000, 128k or 1M.');
  return tokens;
}

/** A bare number below 100 is a percentage, as in `review`. */
function target(written: string): { tokens: number } | { cut: number } {
  const percent = /^(\d\d?(?:\.\d+)?)%?$/.exec(written)?.[1];
  if (percent !== undefined) return { cut: positive(percent) / 100 };
  const tokens = parseWindow(written);
  if (!tokens) throw new InvalidArgumentError('It must be a share below 100%, or a number of tokens such as 4000.');
  return { tokens };
}

function wholes(written: string): number[] {
  return written.split(',').map((part) => whole(part.trim()));
}

function wholeOrZero(written: string): number {
  return written === '0' ? 0 : whole(written);
}

function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function commonOptions(): Option[] {
  return [
    new Option('--client <id>', 'the agent to count for, such as claude-code or codex'),
    new Option('--client-version <version>', 'a release of that agent, instead of the installed one'),
    new Option('--profile <name>', 'the profile that you start that agent with'),
    new Option('--model <id>', 'the model, as the agent or the API spells it'),
    new Option('--window <tokens>', 'the size of the context window, such as 200000, 128k or 1M').argParser(windowSize),
    new Option('--home <dir>', 'use this as the home folder, caches included'),
    new Option('--scope <scope>', "project leaves out the agent's own cost and your home files").choices([
      'all',
      'project',
    ]),
    new Option('--counter <name>', 'how tokens are counted; api sends your files to Anthropic').choices(COUNTER_NAMES),
    new Option('--vocabulary <dir>', 'a folder with the vocabulary files, for exact counts'),
    new Option('--measure', 'start and contact the configured MCP servers in this run'),
    new Option('--timeout <seconds>', 'how long a server may take').argParser(positive),
    new Option('--warn-at <percent>', 'the share of the window that is near the limit (35)').argParser(positive),
    new Option('--error-at <percent>', 'the share of the window that is over the limit (40)').argParser(positive),
    new Option('--json', 'print one JSON document'),
  ];
}

/** Every command accepts all the common options, so that a script can pass one set to each. Help lists those it uses. */
function withHelp(command: Command): Command {
  const { uses, example } = HELP[command.name() as keyof typeof HELP];
  const listed = ['home', 'json', ...uses];
  for (const option of commonOptions())
    command.addOption(option.helpGroup('Common options:').hideHelp(!listed.includes(option.name())));
  return command
    .optionsGroup('Options:')
    .addHelpText('after', `\nExample:\n  context-rent ${command.name()} ${example}`.trimEnd());
}

function withOpinion(command: Command, sent: string): void {
  command
    .option('--with <agent>', 'start this installed agent on a second opinion')
    .option('--ask', `send ${sent} to a model for a second opinion; this is paid for`)
    .option('--judge <model>', 'with --ask, the model that answers')
    .option('--openai-url <url>', 'with --ask, use this OpenAI-compatible endpoint instead of Anthropic')
    .option('--questions <file>', 'write the questions of a second opinion, for any agent to answer')
    .option('--answers <file>', "store that agent's reply as the second opinion")
    .option('--again', 'also ask about what has an answer already');
}

/** A command's module is loaded only when it runs. It gets the arguments and then the options. */
async function runModule(this: Command, ...args: unknown[]): Promise<void> {
  const module = (await import(`./commands/${this.name()}.ts`)) as { run(...args: unknown[]): Promise<void> };
  await module.run(...args);
}

export function createProgram(): Command {
  const program = new Command('context-rent')
    .description('What your coding agent pays in tokens before you type.')
    .version(version)
    .exitOverride()
    .configureOutput({
      outputError: (text, write) => write(`context-rent: ${oneLine(text.trim()).replace(/^error: /, '')}\n`),
    });
  const add = (usage: string, description: string): Command =>
    withHelp(program.command(usage)).description(description).action(runModule);

  program.commandsGroup('Start here:');
  add('report [dir]', 'what each item costs on every turn; "--client all" compares the agents')
    .option('--text', 'with --json, include the text that each item sends')
    .option('--all', 'list every item, heading and tool');
  const lint = add('lint [dir]', 'check descriptions and agent files; fails on an error')
    .option('--fix', 'apply the safe fixes')
    .option('--catalog <file>', 'lint this list of tools instead of a workspace; repeatable', repeated)
    .option('--sarif [file]', 'write SARIF to this file, or to standard output')
    .option('--all', 'list hints too');
  withOpinion(lint, 'the descriptions');
  add('slim [dir]', 'a job for your own agent: halve what is sent on every turn')
    .option('--with <agent>', 'start this installed agent on the job')
    .option('--target <size>', 'the share to cut, such as 60%, or the own tokens to reach, such as 4000 (50%)', target);
  add('audit [dir]', 'where each passage of the instructions went, and what an edit broke')
    .option('--base <rev>', 'the commit to compare the working files with', 'HEAD')
    .option('--reasons <file>', "a JSON or YAML map from a passage's or section's id to why it may go")
    .option('--all', 'list every passage, however many')
    .option('--markdown', 'print a summary for a pull request');
  add('ceiling [dir]', "limit the project's own items to 2% above today")
    .requiredOption('--reason <text>', 'why they need this much; raising a ceiling takes a new one')
    .option('--server <name>', 'limit this MCP server alone');
  add('check [dir]', 'fail above a ceiling or the limit').option(
    '--base <rev>',
    'name what grew since this commit, and fail a ceiling that was raised without a new reason',
  );

  program.commandsGroup('MCP servers and tools:');
  add('tools [dir]', 'every tool by its full cost, from source, servers or a catalog')
    .option('--catalog <file>', 'list this tools/list result instead of a workspace; repeatable', repeated)
    .option('--max <tokens>', 'fail if the tools cost more than this in total, or cannot all be counted', wholeOrZero);
  add('weigh [server...]', 'the cost of a server before it is added: an address, or -- COMMAND')
    .option('--catalog <file>', 'weigh a saved tools/list result instead')
    .option('--name <name>', 'the name that it would have')
    .option('--dir <dir>', 'the workspace, if not this folder');
  add('snapshot [dir]', "save the tool lists of the project's MCP servers in a file to commit");
  add('import <server> <file> [dir]', "take a server's list of tools from a saved tools/list result");
  add('merge [dir] [names...]', 'preview a family of tools, or the named ones, as one tool with a parameter').option(
    '--catalog <file>',
    'use this list of tools instead of a workspace; repeatable',
    repeated,
  );

  program.commandsGroup('Slim step by step, and test the result:');
  const plan = add('plan [dir]', 'steps that lower the cost of every turn, the largest saving first')
    .option('--apply <ids...>', 'write these steps, "all", or "safe" for those by which no agent loses anything')
    .option('--move <section>', 'preview moving this section, named by its heading or as FILE#heading')
    .option('--name <name>', 'the name of the skill or file that the section moves to')
    .option('--when <sentence>', 'when the agent needs the moved section')
    .option('--diff', 'print the changes as a unified diff, and write nothing')
    .option('--no-logs', "do not read the agent's logs for what is never used");
  withOpinion(plan, "the text of the project's instruction files");
  add('cases [dir]', 'start a file of test questions for eval, or check what it covers; this is free')
    .option('--out <file>', 'the file to write (cases.yaml)')
    .option('--check <file>', 'list cases whose tool is gone, and tools that no case expects');
  add('eval [dir]', 'ask a model which tool it picks; this is paid for')
    .requiredOption('--cases <file>', 'a YAML or JSON list of {query, expected, tools?}')
    .option('--openai-url <url>', 'use this OpenAI-compatible endpoint instead of Anthropic')
    .option('--base <rev>', 'compare with a git revision, or with "baseline"')
    .option('--plan <ids...>', 'compare with these steps applied, "all" or "safe"')
    .option('--merged [names...]', 'compare with what "merge" proposes, or with these tools as one')
    .option('--sizes <list>', 'accuracy with this many tools on offer, such as 5,10,20', wholes)
    .option('--seed <number>', 'chooses the tools for --sizes (1)', wholeOrZero)
    .option('--concurrency <number>', 'requests at a time (4)', whole)
    .option('--fresh', 'ask again, ignoring cached answers');
  add('sweep [dir]', 'test how answers suffer as irrelevant text is added; promptfoo runs it')
    .option('--task <file>', 'write a promptfoo configuration for these questions')
    .option('--out <dir>', 'the folder to write it to')
    .option('--seed <number>', 'chooses the irrelevant text (1)')
    .option('--lengths <tokens>', 'amounts of irrelevant text (0,8000,32000)')
    .option('--openai-url <url>', 'an OpenAI-compatible API, instead of Anthropic')
    .option('--results <file>', "store promptfoo's JSON output")
    .option('--compare', 'print the curves before and after')
    .option('--base <rev>', 'compare with the sweep of a git revision, or of "baseline"');
  add('review [dir]', 'check that a slimmer setup costs less and works as well; fails unless all five checks pass')
    .option('--base <rev>', 'compare with this revision, not the pinned baseline')
    .option('--target <percent>', 'the reduction to reach (50)', positive)
    .option('--cases <file>', 'the test questions of eval, if not cases.yaml');

  program.commandsGroup('Look closer:');
  add('page [dir]', 'write the whole picture as one HTML file')
    .requiredOption('--out <file>', 'the file to write')
    .option('--personal', 'name your personal items too')
    .option('--base <rev>', 'add the change since a git revision, or since "baseline"');
  add('usage [dir]', "from the agent's logs: the conversation's size, what gets used, and large tool results");
  add('diff <rev> [dir]', 'the change since a git revision, or since "baseline"').option(
    '--markdown',
    'print a table for a pull request',
  );
  add('baseline [dir]', "pin today's figures, to compare with later");
  add('count [files...]', 'count the tokens of files').option(
    '--requests <file>',
    'count API requests, one {id, model, request} a line',
  );
  add('vocabulary', 'count exactly, offline: download the Claude vocabulary').option(
    '--from <url>',
    'a mirror of the two files',
  );
  program.helpCommand('help [command]', "list a command's options, with an example");

  for (const option of program.commands.flatMap(({ options }) => options))
    for (const row of EXCLUSIVE) option.conflicts(row.slice(0, Math.max(0, row.indexOf(option.name()))));
  return program;
}
