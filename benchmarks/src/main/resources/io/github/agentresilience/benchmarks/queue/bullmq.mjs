// BullMQ's side of the queue benchmark: see Contender.java. Reads "operation [arguments]"
// lines, and answers each with one number. Completed jobs are removed, as ours are.
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { Queue, Worker } from 'bullmq';

const connection = { host: process.argv[2], port: Number(process.argv[3]) };
const queue = new Queue('bench', { connection });
const padding = (bytes) => 'x'.repeat(bytes - '{"number":12345,"text":""}'.length);

async function seconds(work) {
	const start = performance.now();
	await work();
	return (performance.now() - start) / 1000;
}

async function withWorker(handler, concurrency, measure) {
	const worker = new Worker('bench', handler, { connection, concurrency, autorun: false, removeOnComplete: { count: 0 } });
	await worker.waitUntilReady();
	const result = await measure(worker);
	await worker.close();
	return result;
}

const operations = {
	enqueue(jobs, bytes, callers) {
		const text = padding(bytes);
		const caller = async () => {
			while (jobs > 0) await queue.add('job', { number: jobs--, text });
		};
		return seconds(() => Promise.all(Array.from({ length: callers }, caller)));
	},

	enqueueAll(jobs, bytes) {
		const text = padding(bytes);
		return seconds(async () => {
			for (let first = 0; first < jobs; first += 1000) {
				await queue.addBulk(Array.from({ length: 1000 }, (_, i) => ({ name: 'job', data: { number: first + i, text } })));
			}
		});
	},

	drain: (jobs, concurrency) => withWorker(async () => {}, concurrency, (worker) => seconds(() => new Promise((done) => {
		worker.on('completed', () => --jobs === 0 && done());
		worker.run();
	}))),

	drainByHand: (jobs) => withWorker(null, 1, (worker) => seconds(async () => {
		for (let i = 0; i < jobs; i++) {
			const job = await worker.getNextJob(`token-${i}`, { block: false });
			await job.moveToCompleted(null, `token-${i}`, false);
		}
	})),

	idleLatency(jobs) {
		let started;
		return withWorker(async () => { started = performance.now(); }, 16, async (worker) => {
			worker.run();
			const data = { number: 0, text: padding(200) };
			const millis = [];
			for (let i = 0; i < jobs; i++) {
				await sleep(2);
				const completed = new Promise((done) => worker.once('completed', done));
				const start = performance.now();
				await queue.add('job', data);
				await completed;
				millis.push(started - start);
			}
			return millis.sort((a, b) => a - b)[jobs >> 1];
		});
	},
};

for await (const line of createInterface({ input: process.stdin })) {
	const [, operation, list] = line.match(/^(\w+) (.*)$/);
	console.log(await operations[operation](...JSON.parse(list)));
}
process.exit();
