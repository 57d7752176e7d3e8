// The page's script. The page reads in full without it; it adds the filters, the keys and the commands to copy.

import { setUpCommands } from './commands.ts';
import { setUpFilter } from './filter.ts';
import { setUpNavigation } from './navigation.ts';
import { all } from './select.ts';

const cards = all('.finding');
if (cards.length > 0) {
  document.documentElement.classList.add('has-script');
  const updateCommands = document.querySelector('#commands') ? setUpCommands(cards) : () => {};
  const clearFilter = setUpFilter(cards, updateCommands);
  setUpNavigation(cards, clearFilter);
}
