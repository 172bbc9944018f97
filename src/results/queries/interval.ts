/** Clopper-Pearson's interval, for n scenarios whose rates sum to x. */
export const LOW = "CASE WHEN x > 0 THEN inverse_beta_cdf(x, n - x + 1, 0.025) WHEN n > 0 THEN 0 END";
export const HIGH = "CASE WHEN x < n THEN inverse_beta_cdf(x + 1, n - x, 0.975) WHEN n > 0 THEN 1 END";

/** Student's t squared, from the beta distribution, which is the one that both engines have. */
export const criticalTSquared = (n: string, comparisons: string): string =>
  `(${n} - 1) * (1 / inverse_beta_cdf((${n} - 1) / 2, 0.5, 0.05e0 / ${comparisons}) - 1)`;
