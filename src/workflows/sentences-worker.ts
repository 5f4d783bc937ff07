/** The work of `sentences` that goes to other threads. */
export { studySetting } from '../detect/sentence-study.js';
