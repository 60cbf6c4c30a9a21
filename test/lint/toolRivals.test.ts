import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { rivalsAmong } from '../../src/lint/rivals/score';
import type { Choice } from '../../src/report/item';

function tool(subject: string, description: string): Choice {
  const [group = '', name = ''] = subject.split('/');
  return { subject, kind: 'tool', name, sentName: name, group, description };
}

function pairs(tools: Record<string, string>): string[] {
  return rivalsAmong(Object.entries(tools).map(([subject, text]) => tool(subject, text))).map(
    ({ a, b }) => `${a.subject} ${b.subject}`,
  );
}

describe('tool rivals', () => {
  const rivals: Record<string, Record<string, string>> = {
    synonyms: { 'a/remove_folder': 'Remove a folder from disk.', 'b/delete_directory': 'Delete a directory on disk.' },
    'two vendors of web search': {
      'owl/owl_search': 'Search the web with Owl.',
      'fox/web_search': 'Query the internet through Fox.',
    },
    'a common job under unrelated names': {
      'a/query': 'Run a read-only SQL query.',
      'b/execute_sql': 'Execute SQL on the database.',
    },
    'synonyms on one server': {
      'a/restart_service': 'Restarts a service by its name.',
      'a/reboot_service': 'Reboots a service by its name.',
    },
    'a general tool and its variant': {
      'a/buscar_libros': 'Busca libros.',
      'a/buscar_libros_por_autor': 'Busca libros por autor.',
    },
    Spanish: {
      'a/buscar_facturas': 'Busca facturas por cliente.',
      'b/search_invoices': 'Search invoices by customer.',
    },
    Chinese: { 'a/t1': '删除文件', 'b/t1': 'Delete a file.' },
    Japanese: { 'a/メール送信': '顧客にメールを送信します。', 'b/send_email': 'Send an email to a customer.' },
    Korean: { 'a/주문_취소': '고객의 주문을 취소합니다.', 'b/cancel_order': 'Cancel the order of a customer.' },
    'near-identical text in an unknown language': {
      'a/saldo': 'Zeigt den aktuellen Stand eines Kontos samt aller offenen Buchungen.',
      'a/kontostand': 'Zeigt den aktuellen Stand eines Kontos samt aller offenen Buchungen an.',
    },
  };
  for (const [title, tools] of Object.entries(rivals)) {
    it(`pairs ${title}`, () => assert.deepEqual(pairs(tools), [Object.keys(tools).join(' ')]));
  }

  const strangers: Record<string, Record<string, string>> = {
    'create and update': { 'a/create_card': 'Create a card on a board.', 'a/update_card': 'Update a card on a board.' },
    opposites: {
      'a/install_app': 'Install an app on the device.',
      'a/uninstall_app': 'Uninstall an app on the device.',
    },
    'a public and a private note': {
      'a/create_comment': 'Creates a public comment that the customer sees.',
      'a/create_note': 'Creates a private note that only staff see.',
    },
    'one and many': { 'a/get_card': 'Get a card of a board.', 'a/get_cards': 'Get the cards of a board.' },
    'one and many in a section with a plural name': {
      'a/boards_get_cards': 'Get the cards of a board.',
      'a/boards_get_card': 'Get a card of a board.',
    },
    'a search and a get in one section': {
      'a/memos_search_memos': 'Search memos and give each id (needs the memos scope).',
      'a/memos_get_memo': 'Get a memo by id (needs the memos scope).',
    },
    'a thing and its options': {
      'a/create_poll': 'Create a poll on the board.',
      'a/create_poll_options': 'Create options for a poll on the board.',
    },
    'one and a list': { 'a/get_card': 'Get a board card.', 'a/list_cards': 'Get board cards.' },
    'a thing and its part': { 'a/update_card': 'Update a card.', 'a/update_card_note': 'Update a note of a card.' },
    'different products': {
      'a/create_ticket': 'Create a ticket in Heron.',
      'b/create_ticket': 'Create a ticket in Plover.',
    },
    'one name on two products that no list knows': {
      'post/create_label': 'Creates a new label.',
      'post/send_email': 'Sends an email.',
      'post/search_emails': 'Searches the emails of an inbox.',
      'post/delete_label': 'Deletes a label.',
      'wall/create_label': 'Creates a new label for a board.',
      'wall/move_card': 'Moves a card to another column of a board.',
      'wall/archive_card': 'Archives a card.',
    },
    'a shared "select"': {
      'web/select_option': 'Select an option of a dropdown.',
      'db/select_rows': 'Select rows of a table.',
    },
    'a shared "info"': {
      'disk/get_file_info': 'Gets info about a file: its size and owner.',
      'vcs/show': 'Shows info about a commit.',
    },
    'a shared "logs"': {
      'web/get_console_logs': 'Gets the console logs of the page.',
      'ops/get_pod_logs': 'Gets the logs of a pod.',
    },
    'drafting and sending': {
      'post/send_email': 'Send a new email to the given recipients.',
      'post/draft_email': 'Draft a new email to the given recipients.',
    },
  };
  for (const [title, tools] of Object.entries(strangers)) {
    it(`leaves ${title} alone`, () => assert.deepEqual(pairs(tools), []));
  }

  const reasons = (...tools: Choice[]) => rivalsAmong(tools).map(({ isSure, reason }) => [isSure, reason]);

  it('is sure of two tools of one server with the very same name, whatever they say', () => {
    assert.deepEqual(reasons(tool('a/do_it', 'Exports to GitHub.'), tool('a/do_it', 'Deletes from Slack.')), [
      [true, 'both are named "do_it"'],
    ]);
  });

  it('leaves a child alone that takes one more key than its parent', () => {
    const parent = {
      ...tool('a/get_price_rule', 'Gets a price rule with each tier.'),
      inputSchema: { required: ['rule'] },
    };
    const child = (...required: string[]) => ({
      ...tool('a/get_price_rule_tier', 'Gets a price rule tier.'),
      inputSchema: { required },
    });
    assert.deepEqual(reasons(parent, child('rule', 'tier')), []);
    assert.equal(reasons(parent, child('rule')).length, 1);
  });

  it('is sure of one name on two servers of one product', () => {
    const found = reasons(
      tool('a/list_labels', 'Lists the labels of the mailbox.'),
      tool('a/send_email', 'Sends an email.'),
      tool('a/delete_email', 'Deletes an email.'),
      tool('b/list_labels', 'Returns every label.'),
      tool('b/archive_email', 'Archives an email.'),
      tool('b/move_email', 'Moves an email.'),
    );
    assert.deepEqual(found, [[true, 'both are named "list_labels"']]);
  });

  it('quotes both wordings where the two share no word', () => {
    assert.deepEqual(reasons(tool('a/remove_folder', 'Removes a folder.'), tool('b/erase_dir', 'Erases one dir.')), [
      [true, 'one says "remove" and "folder" where the other says "erase" and "dir"'],
    ]);
  });

  it('sees twins through a brand on every name', () => {
    const found = rivalsAmong([
      tool('heron/zippy_read_file', 'Reads a file.'),
      tool('heron/zippy_move_file', 'Moves a file.'),
      tool('heron/zippy_disk_usage', 'Reports the free space.'),
      tool('plain/read_file', 'Read the contents of a file.'),
    ]);
    assert.deepEqual(
      found.map(({ a, b, isSure, reason }) => [a.name, b.name, isSure, reason]),
      [['zippy_read_file', 'read_file', true, 'both say "read" and "file"']],
    );
  });

  it('is sure only of pairs within the jobs of the example, and finds all but one job', () => {
    const example = JSON.parse(readFileSync('examples/tools.json', 'utf8')) as Choice[];
    const found = rivalsAmong(
      example.map(({ name, description, inputSchema }) => ({ ...tool(`shop/${name}`, description), inputSchema })),
    );
    const jobs = [
      'get_order lookup_order find_order',
      'search_orders list_orders',
      'get_customer lookup_customer find_customer',
      'update_delivery_address change_shipping_address',
      'refund_order issue_refund process_refund',
      'track_shipment track_parcel get_delivery_status',
      'create_return start_return open_rma',
      'search_products find_products query_catalogue',
      'check_stock get_inventory',
      'create_ticket open_case',
      'search_tickets find_cases',
      'send_email message_customer',
      'search_help_articles search_knowledge_base',
      'check_discount_code validate_coupon',
    ].map((line) => line.split(' '));
    const jobOf = (name: string) => jobs.findIndex((names) => names.includes(name));
    const within = found.filter(({ a, b }) => jobOf(a.name) >= 0 && jobOf(a.name) === jobOf(b.name));
    assert.ok(found.every((pair) => !pair.isSure || within.includes(pair)));
    assert.deepEqual(
      jobs.filter((names) => !within.some(({ a }) => names.includes(a.name))),
      [['search_help_articles', 'search_knowledge_base']],
    );
  });

  it('names every one of a thousand copies without listing every pair', () => {
    const found = rivalsAmong(
      Array.from({ length: 1000 }, (_, index) => tool(`s${index}/read_file`, 'Read a file from disk.')),
    );
    assert.equal(new Set(found.flatMap(({ a, b }) => [a, b])).size, 1000);
    assert.ok(found.length < 10_000);
  });
});
