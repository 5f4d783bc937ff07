// H0 and H1 of single clouds beside Ripser, as whole processes.
import { bettiscope, dataFile, measure } from './support.js';

for (const name of ['reference/cls-1000.csv', 'reference/cls-2000.csv', 'clouds/dragon_2000.txt']) {
  const file = dataFile(name);
  const ripser = measure('ripser', ['--format', 'point-cloud', '--dim', '1', file]).seconds;
  const ours = ['rips', 'alpha'].map((complex) => {
    const { seconds } = bettiscope('homology', file, '--complex', complex);
    return `${complex} ${seconds} s (${(seconds / ripser).toFixed(2)}×)`;
  });
  console.log(`${name}: Ripser’s Rips ${ripser} s, ${ours.join(', ')}`);
}
