/** These settings are kept apart from the layouts, so that describing them loads neither. */
export const UMAP_SETTINGS = { nNeighbors: 15, minDist: 0.1, nEpochs: 300 };
export const TSNE_SETTINGS = { perplexity: 30, nIter: 400 };
