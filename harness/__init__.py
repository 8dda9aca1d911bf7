"""What tests, benchmarks and scripts share: throwaway servers, filled sites and traced data sets."""
