import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FileScopes } from '../../src/findings/scopes.ts';
import { seeded } from '../support/seeded.ts';

/** The hash of the scope of the line that has `risky` in it. */
function scopeIn(path: string, text: string) {
  const line = text.split('\n').findIndex((one) => one.includes('risky')) + 1;
  return new FileScopes(text, path).at(line)?.scope.hash;
}

// Each has a function with a guard and a risky line, and another function beside it.
const SAMPLES = {
  'a.py':
    'def other():\n    pass\n\n@guard2\ndef run(x):\n    guard(x)\n# note\n    a()\n    b()\n    c()\n    risky(x)\n',
  'class.py':
    'class A(B):\n    def other(self):\n        pass\n\n    async def run(\n        self,\n    ):\n        guard()\n        a()\n        b()\n        c()\n        risky()\n',
  'a.ts':
    'export function other() {}\nexport const run = async (x: T): Promise<void> => {\n  guard(x);\n  a();\n  b();\n  c();\n  risky(`${x}\n}`);\n};\n',
  'route.js':
    "app.get('/other', () => {});\napp.get('/a', (req, res) => {\n  guard(/[(']/);\n  a();\n  b();\n  c();\n  risky();\n});\n",
  'object.js':
    'module.exports = {\n  other() {},\n  run(x) {\n    guard(x);\n    a();\n    b();\n    c();\n    risky(x);\n  },\n};\n',
  'A.java':
    'public class A {\n  void other() {}\n\n  @Override\n  public int run(String x) throws E {\n    guard(x);\n    a();\n    b();\n    c();\n    risky(x);\n  }\n}\n',
  'A.cs':
    'namespace N\n{\n  class A\n  {\n    void other() { }\n    void Run()\n    {\n      guard();\n      a();\n      b();\n      c();\n      risky();\n    }\n  }\n}\n',
  'object.cs':
    'class A {\n  void other() { }\n  object Run(int id) {\n    guard();\n    a();\n    b();\n    c();\n    risky();\n  }\n}\n',
  'a.c': 'int other(void) { return 0; }\nstruct s *run(int x)\n{\nguard(x);\na();\nb();\nc();\nrisky(x);\n}\n',
  'a.go':
    'func other() {}\n\nfunc (s *S) Run(x string) error {\n\tguard(x)\n\ta()\n\tb()\n\tc()\n\treturn risky(x)\n}\n',
  'a.rs':
    "impl<'a> S<'a> {\n    fn other() {}\n    #[inline]\n    fn run(x: &'a str) {\n        guard(x);\n        a();\n        b();\n        c();\n        risky(x)\n    }\n}\n",
  'where.rs':
    'fn other() {}\nfn run<T>(x: T)\nwhere\n    T: X,\n{\n    guard(x);\n    a();\n    b();\n    risky(x);\n}\n',
  'docstring.py': 'def other():\n  pass\ndef run():\n  """One.\n\n  Two.\n  """\n  guard()\n  risky()\n',
  'a.rb':
    "class A\n  def other\n  end\n\n  def run(x)\n    guard x # don't\n    a\n    b\n    c\n    risky x\n  end\nend\n",
  'a.sh': 'other() {\n  :\n}\nrun() {\n  guard "$1"\n  case $1 in\n    a) a ;;\n  esac\n  b\n  risky "$1"\n}\n',
};

test.for(Object.entries(SAMPLES))('in %s, the scope is the whole function and nothing else', ([path, text]) => {
  const scope = scopeIn(path, text);
  expect(scopeIn(path, text.replace(/guard(?!2)/, 'skip'))).not.toBe(scope);
  expect(scopeIn(path, text.replace('other', 'renamed'))).toBe(scope);
  expect(scopeIn(path, `\n\n${text}`.replaceAll('\n', '\r\n'))).toBe(scope);
  expect(scopeIn(path, text.replace(/^[ \t]+/gm, '$&$&'))).toBe(scope);
});

test.for([
  ['a.js', "function f(a){\nreturn risky(a,'b')\n}", 'function f( a ) {\n  return risky(\n    a,\n    "b",\n  );\n}\n'],
  [
    'a.py',
    "def f(a):\n  return risky(a,'b')",
    'def f(a):\n\n    return risky(\n        a,\n        "b",\n    )\n# the end\n',
  ],
  ['a.py', 'a = 1\nrisky()\n', '# a remark\na = 1\nrisky()\n\ndef f():\n    pass\n'],
])('in %s, this is no edit: %#', ([path = '', before = '', after = '']) => {
  expect(scopeIn(path, after)).toBe(scopeIn(path, before));
});

test.for([
  ['a decorator', 'a.py', '@login_required\ndef f():\n    risky()\n', 'def f():\n    risky()\n'],
  [
    'indentation',
    'a.py',
    'def f():\n    if a:\n        b()\n        risky()\n',
    'def f():\n    if a:\n        b()\n    risky()\n',
  ],
  ['a space in a string', 'a.js', 'function f() { risky("rm -r /tmp") }', 'function f() { risky("rm -r / tmp") }'],
  ['a space in a command', 'a.sh', 'risky /tmp/a\n', 'risky / tmp/a\n'],
  ['the kind of quotes', 'a.sh', "risky '$a'\n", 'risky "$a"\n'],
  ['a comma that makes a tuple', 'a.py', 'def f():\n    risky((a,))\n', 'def f():\n    risky((a))\n'],
  ['a guard outside any function', 'a.py', 'if bad:\n    exit()\nx = 1\nrisky()\n', 'x = 1\nrisky()\n'],
  ['the key of its list', 'a.yaml', 'allow:\n- a\n- b\n- c\n- risky\n', 'deny:\n- a\n- b\n- c\n- risky\n'],
  ['its heading', 'a.toml', '[test]\na=1\nb=1\nc=1\nrisky=1\n', '[live]\na=1\nb=1\nc=1\nrisky=1\n'],
  ['a space in a pattern', 'a.js', 'function f() { risky(/[; ]/) }', 'function f() { risky(/[;]/) }'],
  ['a break after return', 'a.js', 'function f() { return risky() }', 'function f() { return\n risky() }'],
  ['the key above it', 'a.yaml', 'test:\n  risky: true\n', 'live:\n  risky: true\n'],
])('%s is an edit', ([, path = '', before = '', after = '']) => {
  expect(scopeIn(path, after)).not.toBe(scopeIn(path, before));
});

test('a scope with a masked secret depends on the content of its file', () => {
  const hashWith = (text: string, contentId: string) => new FileScopes(text, 'a.py', contentId).at(1)?.scope.hash;
  expect(hashWith('key = "[secret masked]"\n', 'a')).not.toBe(hashWith('key = "[secret masked]"\n', 'b'));
  expect(hashWith('key = 1\n', 'a')).toBe(hashWith('key = 1\n', 'b'));
});

test('in any text, every line with a word has a scope, which changes with that word', () => {
  const pieces = [
    '\n',
    '\n  ',
    '\n    ',
    '{',
    '}',
    '(',
    ')',
    '[',
    ']',
    ':',
    '"',
    "'",
    '`',
    '"""',
    '#',
    '//',
    '/*',
    '*/',
    '@',
    ',',
    ' ',
    'class A',
    'def f',
    'end',
    '=>',
    '=',
  ];
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 25 }).map((all) => all.join(''));
  fc.assert(
    fc.property(text, text, fc.constantFrom('a.py', 'a.ts', 'a.rb'), (before, after, path) => {
      const scope = scopeIn(path, `${before} risky ${after}`);
      expect(scope).toBeDefined();
      expect(scopeIn(path, `${before} risky2 ${after}`)).not.toBe(scope);
    }),
    seeded(300),
  );
});
