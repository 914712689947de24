import { Component, type ReactNode } from 'react';

import { Problem } from '@/components/problem';

export class ErrorBoundary extends Component<{ children: ReactNode }, { error?: Error }> {
  state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  render() {
    const { error } = this.state;
    if (!error) return this.props.children;
    return (
      <Problem
        title="This page could not be shown"
        error={error}
        onRetry={() => location.reload()}
      />
    );
  }
}
