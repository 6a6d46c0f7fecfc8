import { create } from 'zustand';

const useClock = create(() => Date.now());
setInterval(() => useClock.setState(Date.now(), true), 1000);

/** `end`, or while there is none the present, which redraws the component each second. */
export const useEndOrNow = (end: number | null): number => useClock((now) => end ?? now);

/** Redraws the component when the time comes. */
export const useIsAhead = (time: number): boolean => useClock((now) => time > now);
