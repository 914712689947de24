import {
  PasswordInput,
  TextInput,
  type PasswordInputProps,
  type TextInputProps,
} from '@mantine/core';

export function UserName(props: TextInputProps) {
  return (
    <TextInput
      label="User name"
      name="username"
      autoComplete="username"
      autoCapitalize="none"
      spellCheck={false}
      required
      withAsterisk={false}
      {...props}
    />
  );
}

export function Password({ isNew, ...props }: PasswordInputProps & { isNew?: boolean }) {
  return (
    <PasswordInput
      label={isNew ? 'New password' : 'Password'}
      description={isNew && 'At least 12 characters. A few unrelated words work well.'}
      autoComplete={isNew ? 'new-password' : 'current-password'}
      required
      withAsterisk={false}
      visibilityToggleButtonProps={{ 'aria-label': 'Show or hide', tabIndex: 0 }}
      {...props}
    />
  );
}
