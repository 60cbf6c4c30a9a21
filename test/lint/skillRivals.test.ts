import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { saysHowToChoose } from '../../src/lint/language/guidance';
import { rivalsAmong } from '../../src/lint/rivals/score';
import type { Choice } from '../../src/report/item';

const choices = (skills: Record<string, string>): Choice[] =>
  Object.entries(skills).map(([name, description]) => ({
    subject: name,
    kind: 'skill',
    name,
    sentName: name,
    group: '',
    description,
  }));
const pairs = (skills: Record<string, string>) => rivalsAmong(choices(skills)).map(({ a, b }) => `${a.name} ${b.name}`);

describe('skill rivals', () => {
  it('finds one job in English and Spanish', () => {
    assert.deepEqual(pairs({ revisor: 'Revisa el código de una rama.', 'pr-review': 'Reviews a pull request.' }), [
      'revisor pr-review',
    ]);
  });

  it('finds two reviews of a pull request, and says why', () => {
    const [rivalry] = rivalsAmong(
      choices({
        'review-changes': 'Review a pull request for bugs and style problems.',
        'review-pull-request': 'Review a pull request for bugs and security problems.',
      }),
    );
    assert.equal(rivalry?.reason, 'both say "review", "pull request" and "bugs"');
  });

  it('finds the one pair in the example workspace', () => {
    const folder = 'examples/.claude/skills';
    const descriptionOf = (name: string) =>
      /^description: (.*)/m.exec(readFileSync(`${folder}/${name}/SKILL.md`, 'utf8'))?.[1] ?? '';
    const skills = Object.fromEntries(
      readdirSync(folder)
        .sort()
        .map((name) => [name, descriptionOf(name)]),
    );
    assert.deepEqual(pairs(skills), ['draft-response write-reply']);
  });

  it('finds a topic that no lexicon knows', () => {
    assert.deepEqual(
      pairs({
        sourdough: 'Advice on sourdough: starters, proofing and baking bread at home.',
        'bread-baking': 'Recipes and oven times for baking bread, from rye to sourdough.',
      }),
      ['sourdough bread-baking'],
    );
  });

  for (const [what, skills] of Object.entries<Record<string, string>>({
    'one job on two technologies': {
      'rust-reviewer': 'Reviews Rust code for idioms, safety and speed.',
      'java-reviewer': 'Reviews Java code for idioms, safety and speed.',
    },
    'stages of one process': {
      'write-spec': 'Writes the spec of a feature.',
      'implement-spec': 'Implements the spec of a feature.',
      'review-spec': 'Reviews the spec of a feature.',
    },
    'writing a plan and carrying it out': {
      'write-plan': 'Writes a plan for a feature.',
      'execute-plan': 'Executes a plan for a feature.',
    },
    'a plan and its critique': {
      plan: 'Plans a feature as a list of steps, with the risks of each.',
      'plan-critique': 'Critiques the plan of a feature: its steps and their risks.',
    },
    'siblings from one template': {
      'export-invoices': 'Exports the invoices of one month to the ledger as a table.',
      'export-refunds': 'Exports the refunds of one month to the ledger as a table.',
    },
    'unrelated skills that point at each other': {
      invoices: 'Totals invoices. Not for resizing holiday photos; use photos instead.',
      photos: 'Resizes holiday photos. Not for totalling invoices; use invoices instead.',
    },
    'empty descriptions': { one: '', two: '' },
  })) {
    it(`leaves alone ${what}`, () => {
      assert.deepEqual(pairs(skills), []);
    });
  }

  it('is sure of two with the very same name, though they share no other word', () => {
    const both = [...choices({ ship: 'Tags a version.' }), ...choices({ ship: 'Books a courier.' })];
    assert.deepEqual(
      rivalsAmong(both).map(({ isSure, reason }) => [isSure, reason]),
      [[true, 'both are named "ship"']],
    );
  });

  it('never warns of one activity on two subjects', () => {
    const skills = {
      'contract-review': 'Reviews a contract for risky clauses.',
      'code-review': 'Reviews code for mistakes.',
    };
    assert.deepEqual(
      rivalsAmong(choices(skills)).filter(({ isSure }) => isSure),
      [],
    );
  });

  it('pairs two in Korean, until one names the other as its boundary', () => {
    const skills = {
      minutes: '회의 녹취록을 읽고 결정 사항과 담당자를 정리합니다.',
      recap: '회의 녹취록을 읽고 결정 사항과 일정을 정리합니다.',
    };
    const open = (all: Record<string, string>) =>
      rivalsAmong(choices(all)).filter(({ a, b }) => !saysHowToChoose(a, b));
    assert.equal(open(skills).length, 1);
    assert.deepEqual(open({ ...skills, minutes: `${skills.minutes} 일정 정리는 recap 스킬을 사용하세요.` }), []);
  });

  it('finds near-identical Chinese and Russian descriptions', () => {
    assert.deepEqual(
      pairs({
        one: '整理会议记录并列出决定事项和负责人。',
        two: '整理会议记录并列出决定事项和截止日期。',
        three: 'Составляет краткий отчёт о продажах за неделю.',
        four: 'Составляет подробный отчёт о продажах за неделю.',
      }),
      ['one two', 'three four'],
    );
  });

  it('reports a bounded number of pairs when a thousand skills are alike', () => {
    const found = pairs(
      Object.fromEntries(
        Array.from({ length: 1000 }, (_, n) => [`review-${String(n)}`, 'Reviews a pull request for bugs.']),
      ),
    );
    assert.ok(found.length >= 999 && found.length < 20_000, String(found.length));
  });
});
