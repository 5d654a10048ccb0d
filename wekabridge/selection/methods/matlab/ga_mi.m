% Repeats the run's final evaluation: one tanh-kernel SVM for each class against the rest, where the
% highest decision value wins. It needs the Statistics and Machine Learning Toolbox.
%
% The tanh kernel's problem isn't convex, so MATLAB's solver and Weka's can stop at different solutions.
here = fileparts(mfilename('fullpath'));
addpath(here);  % For tanh_kernel.m.
train = load(fullfile(here, 'train.mat'));
test = load(fullfile(here, 'test.mat'));

centre = mean(train.X, 1);
spread = std(train.X, 0, 1);
spread(spread == 0) = 1;
learn = (train.X - centre) ./ spread;
query = (test.X - centre) ./ spread;
query(isnan(query)) = 0;

classes = numel(train.labels{end});
decisions = -inf(size(query, 1), classes);
for label = unique(train.y)'
    % A uniform prior gives each side the box constraint N / (2 * its rows), as svmtrain did.
    svm = fitcsvm(learn, train.y == label, 'KernelFunction', 'tanh_kernel', ...
                  'Prior', 'uniform', 'ClassNames', [false, true]);
    [~, scores] = predict(svm, query);
    decisions(:, label) = scores(:, 2);
end
[~, predicted] = max(decisions, [], 2);

confusion = accumarray([test.y, predicted], 1, [classes, classes])
fprintf('Accuracy: %.6f\n', mean(predicted == test.y));
