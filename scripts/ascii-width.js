// Stands in for string-width in the bundle, where it measures only the help text.
export default (text) => text.length;
