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
  path: 'test_users.py',
  content: `import unittest

import users

users.db, users.UserNotFound = {1: "one"}, KeyError


class FindUser(unittest.TestCase):
    def test_known(self):
        self.assertEqual(users.find_user(1), "one")

    def test_missing(self):
        self.assertRaises(KeyError, users.find_user, 2)
`,
  command: ['python3', '-m', 'unittest', 'test_users.FindUser.test_missing'],
  control: ['python3', '-m', 'unittest', 'test_users.FindUser.test_known'],
};
