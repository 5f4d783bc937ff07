import quick from '../ava.config.js';

export default { ...quick, files: ['test/**/*.slow.js'] };
