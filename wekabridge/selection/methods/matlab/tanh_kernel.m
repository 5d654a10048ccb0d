function gram = tanh_kernel(u, v)
% The kernel that svmtrain called 'mlp', with its default parameters.
gram = tanh(u * v' - 1);
end
