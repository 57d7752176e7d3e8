import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { type Clusterable, cluster } from '../../src/findings/cluster.ts';
import { seeded } from '../support/seeded.ts';

const INJECTION = 'SQL injection: userId is concatenated into the query string';
const INJECTION_REWORDED = 'The query is built by concatenating user_id, which allows SQL injection';
const LEAK = 'The connection is never released when the query throws';

function finding(seat: string, line: number | null, claim: string, rest: Partial<Clusterable> = {}): Clusterable {
  return { seat, file: 'src/users.ts', line, claim, evidence: '', ...rest };
}

/** Each group as `seat:line` pairs, such as `a:10 b:12`. */
function merge(...findings: Clusterable[]): string[] {
  const name = (group: Clusterable[]) => group.map(({ seat, line }) => `${seat}:${line}`).sort();
  return cluster(findings)
    .map((group) => name(group).join(' '))
    .sort();
}

describe('wording', () => {
  test('no findings make no groups', () => {
    expect(cluster([])).toEqual([]);
  });

  test.each([INJECTION, 'x', 'it is not', '???', '💥', '锁'])('copies of "%s" merge', (claim) => {
    expect(merge(finding('a', 1, claim), finding('b', 1, claim))).toHaveLength(1);
    expect(merge(...['a', 'b', 'c', 'd', 'e'].map((seat) => finding(seat, 1, claim)))).toHaveLength(1);
  });

  // A claim, its paraphrase, and another problem with the same code.
  describe.each([
    ['English', INJECTION, INJECTION_REWORDED, LEAK],
    [
      'terse English',
      'Off-by-one in the loop bound',
      'Loop runs one past the end of the array (off by one)',
      'The loop awaits each request serially',
    ],
    [
      'identifiers',
      'getUserProfile may return null and is dereferenced',
      'Null dereference of the get_user_profile result',
      'getUserProfile logs the password',
    ],
    [
      'Chinese',
      '用户输入未经转义直接拼接到SQL查询中，存在注入风险',
      '查询语句拼接了用户输入，可能导致SQL注入',
      '查询失败时数据库连接没有释放',
    ],
    ['terse Chinese', '文件句柄没有关闭，导致资源泄漏', '打开的文件未关闭，句柄会泄露', '文件路径未校验，可以越权读取'],
    [
      'Japanese',
      'ユーザー入力がエスケープされずにクエリへ連結されています',
      'クエリにユーザー入力を直接連結しています',
      '例外の発生時に接続が解放されていません',
    ],
    [
      'Korean',
      '사용자 입력이 검증 없이 쿼리에 연결됩니다',
      '쿼리에 사용자 입력을 검증하지 않고 연결합니다',
      '예외가 발생하면 잠금이 해제되지 않습니다',
    ],
    ['Thai', 'ไม่ได้ตรวจสอบรหัสผ่านของผู้ใช้', 'รหัสผ่านผู้ใช้ไม่ถูกตรวจสอบ', 'หน่วยความจำรั่วเมื่อเปิดไฟล์'],
    [
      'Russian',
      'Пользовательский ввод подставляется в запрос без экранирования',
      'В запросе не экранируется ввод пользователя',
      'Соединение не закрывается при ошибке в запросе',
    ],
    [
      'Spanish',
      'La entrada del usuario se concatena en la consulta',
      'Consulta construida concatenando la entrada del usuario',
      'La conexión no se cierra en el caso de un error',
    ],
  ])('%s', (_language, claim, paraphrase, unrelated) => {
    test('a paraphrase merges', () => {
      expect(merge(finding('a', 10, claim), finding('b', 12, paraphrase))).toEqual(['a:10 b:12']);
    });

    test('another problem on the same line does not', () => {
      expect(merge(finding('a', 10, claim), finding('b', 10, unrelated))).toEqual(['a:10', 'b:10']);
    });
  });

  test('five paraphrases make one group', () => {
    const claims = [
      INJECTION,
      INJECTION_REWORDED,
      'Unescaped userId reaches the SQL query',
      'User input is interpolated into SQL, so an attacker can inject statements',
      'Possible SQL injection through string concatenation',
    ];
    expect(merge(...claims.map((claim, n) => finding(`seat${n}`, 10 + n, claim)))).toHaveLength(1);
  });

  test('long, different evidence does not part equal claims', () => {
    const evidence = (prefix: string) => Array.from({ length: 80 }, (_, n) => `${prefix}${n}`).join(' ');
    const findings = ['a', 'b'].map((seat) => finding(seat, 10, INJECTION, { evidence: evidence(seat) }));
    expect(merge(...findings)).toHaveLength(1);
  });

  test('the same evidence and quote do not join unrelated claims', () => {
    const code = { evidence: 'const rows = await pool.run(text)', quote: 'const rows = await pool.run(text)' };
    expect(merge(finding('a', 10, INJECTION, code), finding('b', 10, 'No timeout is set', code))).toHaveLength(2);
  });

  test('a seat never agrees with itself', () => {
    expect(merge(finding('a', 10, INJECTION), finding('a', 10, INJECTION))).toHaveLength(2);
  });
});

describe('place', () => {
  test('the same claim in two files stays apart', () => {
    expect(merge(finding('a', 10, INJECTION), finding('b', 10, INJECTION, { file: 'src/teams.ts' }))).toHaveLength(2);
  });

  test('the same claim far apart in one file stays apart', () => {
    expect(merge(finding('a', 10, INJECTION), finding('b', 40, INJECTION))).toHaveLength(2);
  });

  test('a paraphrase further down the function merges', () => {
    expect(merge(finding('a', 10, INJECTION), finding('b', 30, INJECTION_REWORDED))).toHaveLength(1);
  });

  test('the same code quoted at two lines is two places', () => {
    const code = { quote: 'db.query(sql + userId)' };
    expect(merge(finding('a', 10, INJECTION, code), finding('b', 18, INJECTION, code))).toHaveLength(2);
    expect(merge(finding('a', 10, INJECTION, code), finding('b', 11, INJECTION, code))).toHaveLength(1);
  });

  test.each([11, 16, 300])('seats that all raise lines 10 and %i pair up by place', (line) => {
    const findings = ['a', 'b', 'c'].flatMap((seat) => [finding(seat, 10, INJECTION), finding(seat, line, INJECTION)]);
    expect(merge(...findings)).toEqual(['a:10 b:10 c:10', `a:${line} b:${line} c:${line}`]);
  });

  test('place outranks closer wording', () => {
    expect(
      merge(
        finding('a', 10, INJECTION),
        finding('a', 20, INJECTION_REWORDED),
        finding('b', 11, INJECTION_REWORDED),
        finding('b', 21, INJECTION),
      ),
    ).toEqual(['a:10 b:11', 'a:20 b:21']);
  });

  test.each(['src/users.ts', '', null])('a finding with file %j and no line joins a located one', (file) => {
    expect(merge(finding('a', 10, INJECTION), finding('b', null, INJECTION_REWORDED, { file }))).toHaveLength(1);
  });

  test('a finding with no place does not bridge two places', () => {
    const unplaced = finding('c', null, INJECTION, { file: null });
    expect(merge(finding('a', 10, INJECTION), finding('b', 300, INJECTION), unplaced)).toEqual([
      'a:10 c:null',
      'b:300',
    ]);
  });
});

describe('size', () => {
  const sizes = (findings: Clusterable[]) => new Set(cluster(findings).map((group) => group.length));

  test('2,000 seats with near-identical claims make one group', () => {
    const findings = Array.from({ length: 2000 }, (_, n) => finding(`seat${n}`, 10, `${INJECTION} (case ${n})`));
    expect(sizes(findings)).toEqual(new Set([2000]));
  });

  test.each<[string, (problem: number) => Partial<Clusterable>]>([
    ['lines', (problem) => ({ line: problem })],
    ['files', (problem) => ({ file: `src/${problem}.ts` })],
    ['claims', (problem) => ({ file: null, line: null, claim: `problem${problem}` })],
  ])('a run too large for one batch is cut between %s', (_between, place) => {
    const findings = Array.from({ length: 3000 }, (_, n) => finding(`seat${n % 3}`, 1, LEAK, place(Math.floor(n / 3))));
    expect(sizes(findings)).toEqual(new Set([3]));
  });

  test.each(['a', 'aB', 'word ', '漢', '\u0301', '\ud800'])('a megabyte of %j merges with its copy', (unit) => {
    const text = unit.repeat(1_000_000);
    expect(sizes(['a', 'b'].map((seat) => finding(seat, 1, text, { evidence: text, quote: text })))).toEqual(
      new Set([2]),
    );
  });
});

describe('any findings', () => {
  const settings = seeded(100);
  const text = fc.oneof(
    fc.constantFrom(INJECTION, INJECTION_REWORDED, LEAK, '', '连接没有释放'),
    fc.string({ unit: 'binary' }),
  );
  const anyFindings = fc.array(
    fc.record({
      seat: fc.constantFrom('a', 'b', 'c', 'd'),
      file: fc.constantFrom('a.ts', 'b.ts', '', null),
      line: fc.option(fc.integer({ min: 1, max: 60 })),
      claim: text,
      evidence: text,
      quote: fc.constantFrom(undefined, 'run()', 'stop()'),
    }),
    { maxLength: 30, size: 'max' },
  );

  test('each lands in exactly one group', () => {
    const property = fc.property(anyFindings, (findings) => {
      const positions = cluster(findings).flatMap((group) => group.map((member) => findings.indexOf(member)));
      expect(positions.sort((a, b) => a - b)).toEqual([...findings.keys()]);
    });
    fc.assert(property, settings);
  });

  test('a group has one place and no seat twice', () => {
    const property = fc.property(anyFindings, (findings) => {
      for (const group of cluster(findings)) {
        const lines = group.flatMap(({ line }) => line ?? []);
        expect(new Set(group.map(({ seat }) => seat)).size).toBe(group.length);
        expect(new Set(group.flatMap(({ file }) => file || [])).size).toBeLessThanOrEqual(1);
        expect(Math.max(...lines) - Math.min(...lines)).toBeLessThanOrEqual(25);
      }
    });
    fc.assert(property, settings);
  });

  test('neither input order nor the spelling of an unknown file matters', () => {
    const withShuffle = anyFindings.chain((findings) =>
      fc.tuple(fc.constant(findings), fc.shuffledSubarray(findings, { minLength: findings.length })),
    );
    const nullFile = (member: Clusterable) => ({ ...member, file: member.file || null });
    const property = fc.property(withShuffle, ([findings, shuffled]) => {
      expect(cluster(shuffled.map(nullFile))).toEqual(cluster(findings).map((group) => group.map(nullFile)));
    });
    fc.assert(property, settings);
  });
});
