import { connectAsking, connectHttp, INITIALIZE, post } from '../support/http';
import { callText, run, start, until } from '../support/processes';

let app: ReturnType<typeof start>, url: string;
const clients = {};
const tokenOf = (user) => new RegExp(`${user}: (\\S+)`).exec(app.seen.stdout)![1];
const as = async (user, code) => (await callText(clients[user], 'evaluate', { code })).text;

beforeAll(async () => {
  app = start('samples/nest/server.ts', [], { env: { PORT: '0' } });
  [url] = await until(() => /http:\S+\/mcp/.exec(app.seen.stdout));
  for (const user of ['engineer', 'director']) clients[user] = await connectHttp(url, tokenOf(user));
  await as('engineer', 'for i = 1, 3 do claims.create({ purpose = "Trip " .. i, cents = i * 100 }) end');
  await as('director', 'claims.create({ purpose = "Lunch", cents = 900 }) claims.approve(1)');
});
afterAll(() => app.child.kill('SIGKILL'));

it('refuses a client with no token', async () => {
  expect((await post(url, INITIALIZE)).status).toBe(401);
});

it('gives each user their own rows, just as the routes do', async () => {
  for (const [user, count] of Object.entries({ engineer: 2, director: 3 })) {
    const headers = { Authorization: `Bearer ${tokenOf(user)}` };
    const byRoute = await (await fetch(new URL('/claims?approved=false', url), { headers })).json();
    expect(byRoute).toHaveLength(count);
    expect(JSON.parse(await as(user, 'return claims.find({ approved = false })'))).toEqual(byRoute);
  }
  expect(JSON.parse(await as('engineer', 'return claims.find({ approved = true })'))).toEqual([
    { id: 1, owner: 'engineer', purpose: 'Trip 1', cents: 100, approved: true },
  ]);
});

it('holds each call to the role and the owner', async () => {
  expect(await as('engineer', 'claims.approve(2)')).toContain('may not make this call');
  expect(await as('engineer', 'claims.change(4, { cents = 1 })')).toContain('may not make this call');
  expect(await as('director', 'local all = claims.find() return all[2].approved, all[4].cents')).toBe(
    'false\n900',
  );
});

it("gives an exception's reason, and says which writes were made", async () => {
  const text = await as('engineer', 'claims.change(2, { cents = 250 })\nclaims.change(1, { cents = 1 })');
  expect(text).toContain('line 2: claims.change: Claim 1 has been approved already (HTTP 409)');
  expect(text).toMatch(/These writes were rolled back.*\n +claims\.change\(2,.*$/);
  expect(text).not.toMatch(/unknown/i);
});

it("keeps the entity's rules in a mapped type, and its excluded column out of the docs", async () => {
  expect(await as('engineer', 'claims.change(2, { cents = 0 })')).toContain(
    'changes.cents must be at least 1',
  );
  const { text } = await callText(clients['engineer'], 'docs', { name: 'claims' });
  expect(text).toContain('The amount, in cents.');
  expect(text).not.toContain('auditNote');
});

it('rolls back the rows of a failed script, and resumes it without sending its message again', async () => {
  const script = (cents) => `claims.create({ purpose = "Taxi", cents = 1 }) claims.notify("Two claims")
    claims.create({ purpose = "Hotel", cents = 0 + ${cents} }) return #claims.find()`;
  const text = await as('engineer', script(0));
  expect(text).toMatch(/writes completed.*\n +claims.notify.*\n.*rolled back.*\n +claims.create.*Taxi/);
  expect(await as('engineer', '#claims.find()')).toBe('3');
  const resume = /resume = "(\w+)"/.exec(text)![1];
  expect((await callText(clients['engineer'], 'evaluate', { code: script(2), resume })).text).toMatch(/^5\n/);
  expect(app.seen.stdout.match(/Two claims/g)).toHaveLength(1);
});

it('previews a script, and asks about its plan once', async () => {
  const { client, questions } = await connectAsking(url, tokenOf('engineer'));
  const code = 'for _, claim in ipairs(claims.find({ approved = false })) do claims.withdraw(claim.id) end';
  expect((await callText(client, 'evaluate', { code, preview: true })).text.match(/withdraw/g)).toHaveLength(
    4,
  );
  expect(await as('engineer', '#claims.find()')).toBe('5');
  await callText(client, 'evaluate', { code });
  expect([questions.length, await as('engineer', '#claims.find()')]).toEqual([1, '1']);
});

it('ends on SIGTERM while clients are connected', async () => {
  app.child.kill();
  expect((await app.ended).stderr).toBe('');
});

it('passes its own check, which has no token for the guards', async () => {
  expect(await run('samples/nest/server.ts', ['check'])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^Functions: 6\. .* are guarded: 1\. Problems: 0/),
  });
});
