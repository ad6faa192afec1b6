import { Counter, Histogram, Registry } from 'prom-client';

/** What this process has counted. It outlives an outage of the database, which the app does not. */
export const counted = new Registry();

const SECONDS = [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 60, 600];

export const counter = <Label extends string>(name: string, help: string, labelNames: Label[]) =>
  new Counter({ name: `sluice_${name}_total`, help, labelNames, registers: [counted] });

export const timer = <Label extends string>(name: string, help: string, labelNames: Label[]) =>
  new Histogram({ name: `sluice_${name}_duration_seconds`, help, labelNames, buckets: SECONDS, registers: [counted] });
