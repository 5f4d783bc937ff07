/** This warning stands on every page and in every answer of a detector. */
export const CAUTION =
  'A detector’s answer is no evidence against a person. It tells only which training texts this one resembles, and it fails on other topics, other writers and other models.';

/** Any other classifier has this one, since nothing tells what its classes mean. */
export const MODEL_CAUTION =
  'A model’s answer tells only which of its training texts this one resembles, and is no evidence against a person.';
