// These settings are kept apart from the layouts, so that describing them loads neither.

/**
 * From the principal components, these few small steps keep as many neighbours as 300 epochs at the usual rate of 1.
 * With fewer or smaller ones, clusters that the start mixes stay tangled.
 */
export const UMAP_SETTINGS = { nNeighbors: 15, minDist: 0.1, nEpochs: 75, learningRate: 0.25 };
export const TSNE_SETTINGS = { perplexity: 30, nIter: 400 };
