// A test's process is over before most optimised code would pay for its compilation, which takes a quarter of the time.
// So V8 waits ten times as long before it optimises a function. Node 22 renamed the setting.
export const NODE_FLAGS = [
  process.versions.node.startsWith('20.') ? '--interrupt-budget=1500000' : '--invocation-count-for-turbofan=30000',
];
