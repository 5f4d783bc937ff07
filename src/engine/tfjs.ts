/** TensorFlow.js, imported from one place. */
export * as tf from '@tensorflow/tfjs';
