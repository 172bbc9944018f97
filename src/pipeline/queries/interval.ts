/** Clopper-Pearson's interval, for n scenarios whose rates sum to x. */
export const LOW = "CASE WHEN x > 0 THEN inverse_beta_cdf(x, n - x + 1, 0.025) WHEN n > 0 THEN 0 END";
export const HIGH = "CASE WHEN x < n THEN inverse_beta_cdf(x + 1, n - x, 0.975) WHEN n > 0 THEN 1 END";
