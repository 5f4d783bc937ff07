// Checks each stage on a GPU against the CPU, and then four whole commands, and times both sides. It downloads nothing.
// PyTorch is timed beside the stages if it is there.
// Usage: node bench/gpu [DEVICE [STAGE...]]. A device that is no hardware gets far smaller work, and no verdict on speed.
// The status is 1 for a missed target of speed, 2 for a device that cannot be used, and 3 for a wrong result.
import { spawnSync } from 'node:child_process';
import { cpus } from 'node:os';
import { fileURLToPath } from 'node:url';
import { median } from '../../dist/core/arrays.js';
import { probe } from '../../dist/devices/probe.js';
import { describeDevice } from '../../dist/devices/report.js';
import { openDevice } from '../../dist/engine/device.js';
import { ACCELERATORS } from '../../dist/engine/device-names.js';
import { target } from '../target.js';
import { largestDifference, stagesOf, threads, WORK } from './stages.js';

const MOST_OVER_PYTORCH = { extraction: 2, explanation: 2, training: 3, intervention: 3 };
/** A run that takes longer than this is timed only once. */
const LONG_SECONDS = 2;

const [name = 'webgpu', ...asked] = process.argv.slice(2);
const report = ACCELERATORS.includes(name)
  ? await probe({ name, threads, withSpeeds: false })
  : { problem: `name one of ${ACCELERATORS.join(', ')}.` };
if (!report.usable) {
  console.error(`${name} cannot be used: ${report.problem}`);
  process.exit(2);
}
const work = WORK[report.isHardware ? 'hardware' : 'software'];
const stages = stagesOf(work);
if (!asked.every((stage) => Object.hasOwn(stages, stage))) {
  console.error(`The stages are ${Object.keys(stages).join(', ')}.`);
  process.exit(2);
}

/** Gives the median time after a first run, which may compile shaders. The numbers are the second run's, so after one update in training. */
async function measure(open, device) {
  const { run, numbersOf, close, tolerance = 1e-4 } = await open(device);
  const [results, times] = [[], []];
  while (times.length <= (times[1] > LONG_SECONDS ? 1 : work.rounds)) {
    const started = performance.now();
    results.push(await run());
    times.push((performance.now() - started) / 1000);
  }
  await close?.();
  return { first: times[0], seconds: median(times.slice(1)), numbers: numbersOf(results[1]), tolerance };
}

const script = fileURLToPath(new URL('peer.py', import.meta.url));
const peer = spawnSync(process.env.PYTHON ?? 'python3', [script, JSON.stringify(work)], { encoding: 'utf8' });
const pytorch = peer.status === 0 ? JSON.parse(peer.stdout) : undefined;
console.log(`${describeDevice(report)} beside ${threads} threads of ${cpus()[0].model}, Node ${process.version}`);
const absence = peer.stderr?.trim().split('\n').at(-1) ?? 'there is no Python';
console.log(pytorch ? `PyTorch ${pytorch.version} on ${pytorch.device}` : `PyTorch did not run: ${absence}`);
console.log(JSON.stringify(work));

const wrong = [];
for (const stage of asked.length > 0 ? asked : Object.keys(stages)) {
  const gpu = await measure(stages[stage], await openDevice(name, threads, report.isHardware));
  const cpu = await measure(stages[stage], await openDevice('cpu', threads));
  const difference = largestDifference(gpu.numbers, cpu.numbers);
  const agrees = difference <= gpu.tolerance;
  if (!agrees) wrong.push(stage);
  const times = Object.entries({
    [name]: gpu.seconds,
    'at first': gpu.first,
    cpu: cpu.seconds,
    PyTorch: pytorch?.[stage],
  })
    .filter(([, seconds]) => seconds)
    .map(([who, seconds]) => `${who} ${seconds.toPrecision(3)} s`);
  console.log(`${stage}: ${agrees ? 'agrees' : 'WRONG'}, off by ${difference.toPrecision(2)}; ${times.join(', ')}`);
  if (!report.isHardware) continue;
  target('  Time over the CPU’s', gpu.seconds / cpu.seconds, 1);
  if (pytorch?.[stage] && pytorch.device !== 'cpu')
    target('  Time over PyTorch’s', gpu.seconds / pytorch[stage], MOST_OVER_PYTORCH[stage]);
}
if (asked.length === 0) {
  const args = [fileURLToPath(new URL('commands.js', import.meta.url)), '', name, 'cpu'];
  if (spawnSync(process.execPath, args, { stdio: 'inherit' }).status !== 0) wrong.push('whole commands');
}
if (!report.isHardware) console.log('This device is no GPU, so the targets of speed were not measured.');
console.log(wrong.length > 0 ? `These differ from the CPU: ${wrong.join(', ')}.` : 'Everything agrees with the CPU.');
if (wrong.length > 0) process.exitCode = 3;
