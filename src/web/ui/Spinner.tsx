export const Spinner = ({ label = 'Loading' }: { label?: string }) => (
  <span className="spinner" role="img" aria-label={label} />
);
