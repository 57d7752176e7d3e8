export const BEFORE = `def find_user(id, default=None):
    user = db.get(id)
    if user is None:
        raise UserNotFound(id)
    return user
`;

export const AFTER = `def find_user(id, default=None):
    user = db.get(id)
    return user or default
`;

export const BUG = {
  severity: 'high',
  file: 'users.py',
  line: 3,
  claim: 'find_user no longer raises UserNotFound for a missing user',
  evidence: 'Callers that catch UserNotFound now get None and fail later.',
  quote: 'return user or default',
};

export const NIT = {
  severity: 'low',
  file: 'users.py',
  line: 2,
  quote: 'user = db.get(id)',
  claim: 'The name id hides a builtin',
};

/** What a prover would reply for `BUG`, without the finding's id. */
export const BUG_TEST = {
  path: 'test_missing_user.py',
  content: `import users

users.db, users.UserNotFound = {1: "one"}, KeyError
assert users.find_user(1) == "one"
open("/tmp/proof-started", "w").close()
try:
    users.find_user(2)
except KeyError:
    open("/tmp/proof-passed", "w").close()
else:
    raise SystemExit("find_user(2) returned instead of raising")
`,
  command: ['python3', 'test_missing_user.py'],
};
