package io.github.agentresilience.sample.tour;

/**
 * One part of the tour.
 */
interface Act {

	void play() throws InterruptedException;

}
