// SPDX-License-Identifier: MIT
// read-snapshot.mjs BUNDLES FILE: what DevTools makes of a snapshot. For each class it prints the
// count and the retained size, and then what retains the class's first object.
import {readFileSync} from 'node:fs';
import {pathToFileURL} from 'node:url';

const [bundles, file] = process.argv.slice(2);
const {DevTools} = await import(pathToFileURL(`${bundles}/index.js`));
const {HeapSnapshotProxy, HeapSnapshotModel} = DevTools.HeapSnapshotModel;
const worker = new HeapSnapshotProxy.HeapSnapshotWorkerProxy(
    () => {}, DevTools.Common.Console.Console.instance(),
    pathToFileURL(`${bundles}/devtools-heap-snapshot-worker.js`).href);
const snapshot = await new Promise(async resolve => {
  const loader = worker.createLoader(1, resolve);
  await loader.write(readFileSync(file, 'utf8'));
  await loader.close();
});

const classes = await snapshot.aggregatesWithFilter(new HeapSnapshotModel.NodeFilter());
for (const {name, count, maxRet, distance, idxs} of Object.values(classes)) {
  const {items} = await snapshot.createRetainingEdgesProvider(idxs[0]).serializeItemsRange(0, 9);
  const retainers = items.map(edge => `${edge.node.name} -${edge.name}->`).sort().join(', ');
  console.log(`${name}: ${count} retain ${maxRet} at distance ${distance}; ${retainers}`);
}
worker.dispose();
